#include "offline/secret_fields.h"

#include <algorithm>
#include <string>

#include "base/text.h"
#include "json/document.h"

namespace usher {
namespace {

bool IsCredentialName(std::string_view name) {
  constexpr std::string_view kSuffixes[] = {"password", "passwd",    "passphrase", "token",     "secret",
                                            "apikey",   "accesskey", "secretkey",  "privatekey"};
  std::string normalized = ToLowercase(name);
  std::erase_if(normalized, [](char c) { return c == '_' || c == '-'; });
  return std::ranges::any_of(kSuffixes,
                             [&](std::string_view suffix) { return normalized.ends_with(suffix); });
}

// Returns whether `value` is a JSON object in a string, as in kubectl's last-applied-configuration
// annotation, and has a secret field.
bool ContainsSecretJson(Value value) {
  if (!value.AsString().starts_with('{')) return false;
  const Result<Document> embedded = Document::Parse(value.AsString());
  return embedded && !FindSecretFields(embedded->GetRoot()).empty();
}

}  // namespace

bool HasSecretKind(Value object) {
  // Also matches plurals and lists: a mistyped kind is reported as skipped, with its contents.
  const std::string kind = ToLowercase(object["kind"].AsString());
  return kind == "secret" || kind == "secrets" || kind == "secretlist" || kind.starts_with("authconfig");
}

std::vector<Value> FindSecretFields(Value root) {
  std::vector<Value> secrets;
  for (std::vector<Value> parents = {root}; !parents.empty();) {
    const Value parent = parents.back();
    parents.pop_back();
    const bool has_secret_kind = HasSecretKind(parent);
    const std::string_view variable_name = parent["name"].AsString();
    for (const Value child : parent.GetChildren()) {
      const std::string_view key = parent.IsObject() ? child.GetKey() : "";
      const bool is_scalar = child.IsString() || child.AsNumber().has_value();
      if (key == "stringData" || key == "userPasswordPairs" ||
          (has_secret_kind && (key == "data" || key == "spec" || key == "items")) ||
          (is_scalar && IsCredentialName(key == "value" ? variable_name : key)) ||
          ContainsSecretJson(child)) {
        secrets.push_back(child);
      } else if (!child.empty()) {
        parents.push_back(child);
      }
    }
  }
  return secrets;
}

void RedactSecretFields(MutableValue root) {
  for (const Value secret : FindSecretFields(root)) MutableValue(secret.GetNode()).Assign(kRedactedText);
}

}  // namespace usher
