#include "admission/plugin.h"

#include <algorithm>

namespace usher {

std::set<std::string> Plugin::ListSideEffectWebhooks() const {
  std::set<std::string> names;
  if (!side_effect_webhook.empty()) names.emplace(side_effect_webhook);
  const auto has_write_log = [](const Store* store) {
    return store->GetListOptions().conflict_domain != nullptr;
  };
  for (const Hook& hook : hooks) {
    if (hook.phase == Phase::kValidate && std::ranges::any_of(stores, has_write_log))
      names.insert(hook.webhook.name);
  }
  return names;
}

}  // namespace usher
