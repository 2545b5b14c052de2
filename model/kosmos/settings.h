#pragma once

#include <string_view>

namespace usher::kosmos {

inline constexpr std::string_view kResizerName = "podscale-resizer";

// The settings of KOSMOS's plugins. cli/flags/settings_flags.cc documents each field.
struct KosmosSettings {
  bool is_single_tenant = false;
};

}  // namespace usher::kosmos
