#include "tests/support/admission.h"

#include "base/base64.h"
#include "cache/manifest_loader.h"
#include "cli/flags/flags.h"
#include "cli/plugins.h"

namespace usher::test {

json ApplyTestDefaults(json object) {
  if (object.is_null()) return object;
  if (!object["metadata"].contains("generateName")) object["metadata"].emplace("name", "example");
  object.emplace("kind", "Pod");
  if (object["kind"] != "Pod") return object;
  object.emplace("apiVersion", "v1");
  object["metadata"].emplace("namespace", "team");
  json& spec = object["spec"];
  spec.emplace("containers", json::array({json::object()}));
  for (const char* list : {"initContainers", "containers"}) {
    if (!spec.contains(list)) continue;
    for (json& container : spec[list]) {
      container.emplace("name", "app");
      container.emplace("image", "app:1");
    }
  }
  return object;
}

json MakeAdmissionReview(const TestRequest& request) {
  const json& object = request.object.is_null() ? request.old_object : request.object;
  const ApiResource resource = ApiResource::GuessFromObject(ToDocument(object).GetRoot());
  const char* operation = request.old_object.is_null() ? "CREATE" : "UPDATE";
  return {{"apiVersion", "admission.k8s.io/v1"},
          {"kind", "AdmissionReview"},
          {"request",
           {{"uid", "0d9a4c1e-52b7-4f0a-9c35-7e1f6b8d2a40"},
            {"kind", {{"group", resource.group}, {"version", resource.version}, {"kind", resource.kind}}},
            {"resource",
             {{"group", resource.group}, {"version", resource.version}, {"resource", resource.plural}}},
            {"subResource", request.subresource},
            {"namespace", object["metadata"].value("namespace", "")},
            {"name", object["metadata"].value("name", "")},
            {"operation", request.object.is_null() ? "DELETE" : operation},
            {"userInfo", request.user_info.is_null() ? json{{"username", "admin"}} : request.user_info},
            {"dryRun", request.dry_run},
            {"object", request.object},
            {"oldObject", request.old_object}}}};
}

std::vector<std::string> GetCauseMessages(const json& status) {
  std::vector<std::string> causes;
  for (const json& cause : status.value("/details/causes"_json_pointer, json::array())) {
    causes.push_back(cause.at("message"));
  }
  return causes;
}

Settings ParseSettingsFlags(const std::vector<std::string>& flags) {
  Settings settings;
  const std::vector<Flag> known_flags = MakeSettingsFlags(settings);
  for (const std::string& argument : flags) {
    const size_t equals_index = argument.find('=');
    const auto flag = std::ranges::find(known_flags, argument.substr(0, equals_index), &Flag::name);
    if (flag == known_flags.end() || equals_index == std::string::npos)
      throw std::invalid_argument("expected --flag=value with a known flag, got " + argument);
    const std::string value = argument.substr(equals_index + 1);
    const std::vector<std::string_view> parts =
        flag->arity == Flag::Arity::kList ? SplitString(value, ',') : std::vector<std::string_view>{value};
    flag->set_values({parts.begin(), parts.end()});
  }
  return settings;
}

LocalAdmission::LocalAdmission(const std::vector<std::string>& flags, const std::vector<json>& state)
    : pipeline_(ParseSettingsFlags(flags), GetPluginFactories()) {
  for (const json& object : state) StoreObject(ToDocument(object).GetMutableRoot(), pipeline_.GetStores());
  MarkComplete(pipeline_.GetStores());
}

TestResponse LocalAdmission::Admit(TestRequest request, uint64_t seed) const {
  TestResponse test_response;
  for (const auto& [phase, path] : kEndpoints) {
    if (phase == Phase::kMutateLate && !request.late_patch.is_null())
      request.object = request.object.patch(request.late_patch);
    Document review = ToDocument(MakeAdmissionReview(request));
    const Request parsed_request = ValueOrThrow(Request::FromReview(review.GetMutableRoot()));
    const ReviewResult result =
        pipeline_.Run(phase, parsed_request, {.now = std::chrono::system_clock::now(), .seed = seed});
    if (result.verdict != Verdict::kAllow && result.verdict != Verdict::kDeny) {
      throw std::runtime_error(std::string(path) + " failed: " + result.failure_message);
    }
    const json response = json::parse(WriteResponse(parsed_request, result)).at("response");
    for (const std::string warning : response.value("warnings", json::array()))
      test_response.warnings.push_back(warning);
    if (response.at("allowed") == false) {
      test_response.denials = GetCauseMessages(response.at("status"));
      return test_response;
    }
    if (!response.contains("patch")) continue;
    request.object =
        request.object.patch(json::parse(DecodeBase64(response["patch"].get<std::string>()).value()));
  }
  test_response.object = std::move(request.object);
  return test_response;
}

}  // namespace usher::test
