#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "admission/review_context.h"
#include "model/apimachinery/policy_rule.h"

namespace usher {

enum class Phase { kMutate, kMutateLate, kValidate };

struct Endpoint {
  Phase phase;
  std::string_view path;
};
inline constexpr Endpoint kEndpoints[] = {
    {Phase::kMutate, "/mutate"}, {Phase::kMutateLate, "/mutate/late"}, {Phase::kValidate, "/validate"}};

// An entry of a webhook configuration. Hooks of one phase with the same webhook name share the entry.
struct Webhook {
  struct Condition {
    std::string name;
    std::string cel;
  };

  std::string name;
  bool fails_closed = false;
  bool skips_control_plane = false;  // Excludes namespaces with the label control-plane.
  std::vector<std::string> excluded_namespaces;
  std::vector<std::string> included_namespaces;
  std::string required_label;  // The object must have this label, with any value.
  std::vector<Condition> conditions;
};

// The requests that a hook is called for, as in the `rules` of a webhook.
struct ResourceRule {
  static ResourceRule FromResource(const ApiResource& resource, Operations operations,
                                   std::string subresource = {}) {
    return {resource.group, resource.version, resource.plural, std::move(subresource), operations};
  }

  bool Matches(const Request& request) const {
    return (operations & request.operation) != 0 && (resource == request.resource || resource == "*") &&
           subresource == request.subresource && group == request.group &&
           (version == request.version || version == "*");
  }
  // Returns the resource as a webhook rule names it, such as "pods" or "pods/resize".
  std::string GetResourcePath() const {
    return subresource.empty() ? resource : resource + "/" + subresource;
  }

  std::string group;
  std::string version;
  std::string resource;  // "*" matches every resource of the group.
  std::string subresource;
  Operations operations = 0;
};

struct Hook {
  using Mutator = std::function<void(ReviewContext&, MutableValue object)>;
  using Validator = std::function<void(ReviewContext&, Value object)>;  // On DELETE, the old object.

  Phase phase;
  Webhook webhook;
  ResourceRule rule;
  Mutator mutate;                     // Set for kMutate and kMutateLate.
  Validator validate;                 // Set for kValidate.
  bool only_warns_on_create = false;  // The hook lowers its plugin's denials of a CREATE to warnings.
};

// The declaration of a plugin, from which dispatch, watches, webhook rules, RBAC and the rule reference are
// derived.
struct Plugin {
  // Returns the names of the webhooks whose reviews cause this plugin to write, including to a write log.
  std::set<std::string> ListSideEffectWebhooks() const;

  std::string_view name;
  std::string_view summary;
  bool opt_in = false;
  // The upstream mutations that the plugin repeats. Its mutating hooks are skipped while usher yields them.
  std::optional<handover::MutationScope> mutation_scope;
  std::vector<const Rule*> rules;
  std::vector<Hook> hooks;
  std::vector<PolicyRule> policy_rules;
  // The name of the webhooks, in any phase, whose reviews cause this plugin to write. A dry run never does.
  std::string_view side_effect_webhook;
  std::vector<Store*> stores;  // Set by PluginContext::MakePlugin.
};

}  // namespace usher
