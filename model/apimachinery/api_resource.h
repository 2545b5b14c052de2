#pragma once

#include <string>
#include <string_view>

#include "json/value.h"

namespace usher {

// A resource type that the API server serves.
struct ApiResource {
  enum class Origin { kBuiltIn, kCustom };

  // Returns the lower-case plural of `kind` by the regular rules of English, as CRD generators derive it.
  static std::string GuessPlural(std::string_view kind);
  // Returns the resource of `object` without discovery: guesses the plural, and the scope from its namespace.
  static ApiResource GuessFromObject(Value object);
  // Returns the group of `api_version`, or "" for the core group.
  static std::string_view ParseGroup(std::string_view api_version) {
    const size_t slash = api_version.find('/');
    return api_version.substr(0, slash == std::string_view::npos ? 0 : slash);
  }

  std::string GetApiVersion() const { return group.empty() ? version : group + "/" + version; }
  // Returns "plural.group", which is also the name of the resource's CRD.
  std::string GetFullName() const { return group.empty() ? plural : plural + "." + group; }
  bool MatchesObject(Value object) const {
    return object["kind"].AsString() == kind && object["apiVersion"].AsString() == GetApiVersion();
  }
  // Like MatchesObject, but the kind "*" matches every kind in the group.
  bool MatchesObjectOrWildcard(Value object) const {
    return kind == "*" ? ParseGroup(object["apiVersion"].AsString()) == group : MatchesObject(object);
  }
  bool operator==(const ApiResource&) const = default;

  std::string group;
  std::string version;
  std::string plural;
  std::string kind;
  bool namespaced = false;
  Origin origin = Origin::kBuiltIn;
};

// The namespace and name of an object, stored as the key "namespace/name", or "name" if cluster-scoped.
class ObjectId {
 public:
  ObjectId(std::string_view namespace_name, std::string_view name) : key_(namespace_name) {
    if (!key_.empty()) key_ += '/';
    key_ += name;
  }
  explicit ObjectId(Value object)
      : ObjectId(object["metadata"]["namespace"].AsString(), object["metadata"]["name"].AsString()) {}

  const std::string& GetKey() const { return key_; }
  std::string_view GetName() const { return std::string_view(key_).substr(key_.find('/') + 1); }
  std::string_view GetNamespace() const {
    const size_t slash = key_.find('/');
    return std::string_view(key_).substr(0, slash == std::string::npos ? 0 : slash);
  }

 private:
  std::string key_;
};

}  // namespace usher
