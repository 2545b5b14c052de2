#pragma once

#include <utility>

#include "admission/plugin.h"
#include "cache/store_registry.h"

namespace usher {

// The argument of a plugin's factory: the settings, and the stores that plugins share. It must outlive the
// plugins.
class PluginContext : public StoreRegistry {
 public:
  using Factory = Plugin (*)(PluginContext&);

  explicit PluginContext(Settings settings) : settings_(std::move(settings)) {}

  const Settings& GetSettings() const { return settings_; }

  // Calls `factory`, and adds to the plugin the stores that the call required, and the RBAC of their write
  // logs.
  Plugin MakePlugin(Factory factory);

 private:
  Settings settings_;
};

}  // namespace usher
