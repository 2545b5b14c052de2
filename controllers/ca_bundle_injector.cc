#include "controllers/ca_bundle_injector.h"

#include "base/base64.h"
#include "base/text.h"
#include "cluster/url.h"

namespace usher {

CaBundleInjector::CaBundleInjector(ApiClient& client, const std::vector<ListOptions>& configurations,
                                   std::stop_token stop)
    : client_(client), stop_(std::move(stop)) {
  for (const ListOptions& options : configurations) {
    const std::string path = BuildApiPath(options.resource, {}, options.name);
    const ApiResponse response = client_.SendRequest({.target = path, .stop_token = stop_});
    if (response.status == 404 || (response.status == 403 && !options.is_watched)) continue;
    if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
    Configuration configuration{.path = path, .object = ValueOrThrow(Document::Parse(response.body))};
    for (const Value webhook : configuration.object.GetRoot()["webhooks"].GetItems())
      configuration.bundles.insert(DecodeBase64(webhook["clientConfig"]["caBundle"].AsString()).value_or(""));
    configurations_.push_back(std::move(configuration));
  }
}

std::string CaBundleInjector::GetTrustedCertificates() const {
  std::set<std::string> bundles;
  for (const Configuration& configuration : configurations_) bundles.insert_range(configuration.bundles);
  return JoinStrings(bundles, "\n");
}

CaBundleInjector::InjectionResult CaBundleInjector::InjectCaBundle(const std::string& bundle) const {
  InjectionResult result = InjectionResult::kUnchanged;
  for (const auto& [path, object, bundles] : configurations_) {
    if (bundles.empty() || bundles == std::set{bundle}) continue;
    // The patch lists every webhook in order, because a strategic merge reorders a list to match the patch.
    Document patch(Literal::MakeObject());
    const MutableValue items = patch.GetMutableRoot().EnsureArray("webhooks");
    for (const Value webhook : object.GetRoot()["webhooks"].GetItems()) {
      const MutableValue item = items.AppendItem(Literal::MakeObject());
      item.SetMember("name", webhook["name"].AsString());
      item.EnsureObject("clientConfig").SetMember("caBundle", EncodeBase64(bundle));
    }
    const std::string_view version = object.GetRoot()["metadata"]["resourceVersion"].AsString();
    if (!client_.PatchIfUnchanged(path, version, patch.GetMutableRoot(), stop_))
      return InjectionResult::kConflict;
    result = InjectionResult::kInjected;
  }
  return result;
}

}  // namespace usher
