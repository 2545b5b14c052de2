#include "certs/certificate_secret.h"

#include <array>

#include <fmt/core.h>

#include "base/base64.h"
#include "base/text.h"
#include "cluster/url.h"
#include "json/document.h"
#include "json/json_writer.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

constexpr std::string_view kFormatAnnotation = "usher.internal/format";

// Returns each data key of the Secret with its field in `credentials`.
std::array<std::pair<std::string_view, std::string*>, 4> GetDataFields(Credentials& credentials) {
  return {{{"ca.crt", &credentials.ca_bundle},
           {"ca.key", &credentials.ca_key},
           {"tls.crt", &credentials.serving_pair.certificate},
           {"tls.key", &credentials.serving_pair.key}}};
}

}  // namespace

CertificateSecret::CertificateSecret(ApiClient& client, const std::string& namespace_name,
                                     std::stop_token stop)
    : client_(client),
      path_(BuildApiPath(GetSecretResource(), namespace_name, kName)),
      stop_(std::move(stop)) {
  // Uses server-side apply because RBAC cannot limit a POST to one name. It sets no data, so races are
  // harmless.
  const auto create = [&](const std::string& path, std::string_view kind, std::string_view name) {
    const std::string body =
        fmt::format(R"({{"apiVersion":"v1","kind":"{}","metadata":{{"name":{}}}}})", kind, QuoteString(name));
    return client_.SendRequest({.method = "PATCH",
                                .target = path + "?fieldManager=usher",
                                .body = body,
                                .content_type = "application/apply-patch+yaml",
                                .stop_token = stop_});
  };
  ApiResponse response = client_.SendRequest({.target = path_, .stop_token = stop_});
  if (response.status == 404) response = create(path_, "Secret", kName);
  if (response.status == 404) {
    response = create(BuildApiPath(GetNamespaceResource(), {}, namespace_name), "Namespace", namespace_name);
    if (response.IsSuccess()) response = create(path_, "Secret", kName);
  }
  if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
  const Document secret = ValueOrThrow(Document::Parse(response.body));
  const Value metadata = secret.GetRoot()["metadata"];
  resource_version_ = metadata["resourceVersion"].AsString();
  has_newer_format_ = ParseInt32(metadata["annotations"][kFormatAnnotation].AsString()) > kFormatVersion;
  for (const auto& [key, field] : GetDataFields(credentials_))
    *field = DecodeBase64(secret.GetRoot()["data"][key].AsString()).value_or("");
  additional_cas_ = DecodeBase64(secret.GetRoot()["data"]["additional-ca.crt"].AsString()).value_or("");
}

bool CertificateSecret::StoreCredentials(Credentials credentials) const {
  Document document(Literal::MakeObject());
  const MutableValue patch = document.GetMutableRoot();
  const MutableValue annotations = patch.EnsureObject("metadata").EnsureObject("annotations");
  annotations.SetMember(kFormatAnnotation, std::to_string(kFormatVersion));
  for (const auto& [key, field] : GetDataFields(credentials))
    patch.EnsureObject("data").SetMember(key, EncodeBase64(*field));
  return client_.PatchIfUnchanged(path_, resource_version_, patch, stop_);
}

}  // namespace usher
