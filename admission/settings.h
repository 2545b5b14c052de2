#pragma once

#include <map>
#include <string>
#include <vector>

#include "cache/kinds/mutation_scope.h"
#include "model/katalyst/settings.h"
#include "model/koordinator/settings.h"
#include "model/kosmos/settings.h"

namespace usher {

enum class RuleMode { kEnforce, kWarn, kOff };

// The operator's settings that affect reviews. cli/flags/settings_flags.cc documents each field.
struct Settings {
  bool audit = false;  // Report patches, denials and writes instead of making them.
  std::vector<std::string> plugins = {"*"};
  std::map<std::string, RuleMode, std::less<>> rule_modes;
  std::string own_namespace = "usher-system";

  koordinator::KoordinatorSettings koordinator;
  katalyst::KatalystSettings katalyst;
  kosmos::KosmosSettings kosmos;
  handover::HandoverSettings handover;
};

}  // namespace usher
