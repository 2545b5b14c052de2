// Findings contain neither passwords nor usernames, because users sometimes put a password in the username.
#include <ranges>
#include <unordered_map>

#include <fmt/core.h>

#include "base/base64.h"
#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kAuthField{"auth.field", Severity::kDeny, "An AuthConfiguration field has the wrong type"};
constexpr Rule kAuthPassword{"auth.password", Severity::kDeny, "A password is not padded standard base64"};
constexpr Rule kAuthUsername{"auth.username", Severity::kDeny, "A username contains a colon"};
constexpr Rule kAuthWeak{"auth.weak", Severity::kWarn,
                         "A username or password is empty, or a password ends in a newline"};
constexpr Rule kAuthDuplicate{"auth.duplicate", Severity::kWarn, "A list has a duplicate username"};
constexpr Rule kAuthResource{"auth.resource", Severity::kWarn, "A policy names an unknown Katalyst resource"};

void ValidateCredentials(Value pair, const FieldPath& path, Findings& findings) {
  const Value username = pair["username"];
  if (username.AsString().empty()) {
    findings.Warn(kAuthWeak, path.Child("username"), {}, "should not be empty");
  } else if (username.AsString().contains(':')) {
    findings.Deny(kAuthUsername, path.Child("username"), InvalidValue::MakeRedacted(username),
                  "must not contain a colon, which ends the username in basic authentication");
  }
  const FieldPath password_path = path.Child("password");
  if (const std::optional<std::string> password = DecodeBase64(pair["password"].AsString()); !password) {
    findings.Deny(kAuthPassword, password_path, InvalidValue::MakeRedacted(pair["password"]),
                  "must be padded standard base64, or agents ignore this user; use `printf %s ... | base64`");
  } else if (password->empty()) {
    findings.Warn(kAuthWeak, password_path, {}, "should not be empty; set a base64-encoded password");
  } else if (password->ends_with('\n')) {
    findings.Warn(kAuthWeak, password_path, {}, "ends in a newline when decoded; use printf, not echo");
  }
}

void ValidateUniqueUsernames(Value entries, const FieldPath& path, Findings& findings) {
  std::unordered_map<std::string_view, size_t> last_indices;
  for (const auto [index, entry] : std::views::enumerate(entries.GetItems())) {
    const auto [last, inserted] = last_indices.emplace(entry["username"].AsString(), index);
    if (inserted) continue;
    findings.Warn(kAuthDuplicate, path.Index(index).Child("username"), {},
                  fmt::format("Duplicate value: overrides the entry at index {}; remove one of the entries",
                              std::exchange(last->second, index)));
  }
}

}  // namespace

Plugin MakeKatalystAuthPlugin(PluginContext& /*context*/) {
  const Schema text = Schema::MakeString();
  const Schema pair = Schema::MakeStruct({{"username", text}, {"password", text}});
  const Schema resource = text.WithEnum({"http_endpoint", "eviction_plugin", "*"}, kAuthResource);
  const Schema policy = Schema::MakeStruct(
      {{"username", text}, {"policyRule", Schema::MakeStruct({{"resources", Schema::MakeList(resource)}})}});
  const Schema pairs =
      Schema::MakeList(pair.WithCheck(ValidateCredentials)).WithCheck(ValidateUniqueUsernames);
  const Schema policies = Schema::MakeList(policy).WithCheck(ValidateUniqueUsernames);
  const Schema config = Schema::MakeStruct({
      {"basicAuthConfig", Schema::MakeStruct({{"userPasswordPairs", pairs}})},
      {"accessControlConfig", Schema::MakeStruct({{"accessControlPolicies", policies}})},
  });
  const auto validate = [spec = Schema::MakeStruct({{"config", config}})](ReviewContext& review,
                                                                          Value object) {
    ValidateSensitiveSpec(object, spec, kAuthField, review);
  };
  return {.name = "katalyst-auth",
          .summary = "Validates `spec.config` of an AuthConfiguration, and never prints a password",
          .rules = {&kAuthField, &kAuthPassword, &kAuthUsername, &kAuthWeak, &kAuthDuplicate, &kAuthResource},
          .hooks = {MakeSpecValidationHook(MakeConfigWebhook(),
                                           MakeNamespacedResource("config", "AuthConfiguration"), validate)}};
}

}  // namespace usher::katalyst
