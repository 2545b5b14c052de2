#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "admission/plugin_context.h"
#include "cluster/api_client.h"

namespace usher {

inline constexpr std::string_view kCallerCheckName = "caller-check";

// Returns the plugin that enables CallerCheck and declares its RBAC rule.
Plugin MakeCallerCheckPlugin(PluginContext& context);

// Looks up the pod that a caller's address belongs to. Thread-safe.
class CallerCheck {
 public:
  // The pods of kube-system, `own_namespace` and `extra_namespaces` are allowed.
  CallerCheck(ApiClient& client, const std::string& own_namespace, std::vector<std::string> extra_namespaces);

  // Returns false if exactly one unfinished pod has `address`, and that pod is neither in an allowed
  // namespace nor on the host network. Throws if the LIST fails.
  bool IsAddressAllowed(const std::string& address, const std::stop_token& stop) const;

 private:
  ApiClient& client_;
  std::vector<std::string> allowed_namespaces_;
};

}  // namespace usher
