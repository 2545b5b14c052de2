#include "cli/flags/offline_options.h"

#include <cstdlib>

#include <unistd.h>

namespace usher {

std::unique_ptr<ApiClient> OfflineOptions::CreateClient() const {
  return CreateApiClient(kubeconfig.empty() ? ClientConfig::LoadFromEnvironment(context)
                                            : ClientConfig::LoadKubeconfig(kubeconfig, context));
}

Palette OfflineOptions::GetPalette() const {
  const char* no_color = std::getenv("NO_COLOR");
  const bool supports_color = isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
  return {color == "always" || (color == "auto" && supports_color)};
}

std::vector<Flag> MakeOfflineFlags(std::vector<Flag> flags, OfflineOptions& options) {
  flags.push_back(MakeStringFlag("--context", "NAME", "Kubeconfig context to use", options.context));
  flags.push_back(MakeChoiceFlag("--output", {"text", "yaml", "json"}, "Output format", options.output));
  flags.back().short_name = "-o";
  flags.push_back(MakeChoiceFlag("--color", {"auto", "always", "never"},
                                 "Colour text output; auto: on a terminal, unless NO_COLOR is set",
                                 options.color));
  flags.push_back(MakeSwitchFlag("--strict", "Exit with status 1 on warnings too", options.strict));
  flags.append_range(MakeSettingsFlags(options.settings));
  return flags;
}

Flag MakeInNamespaceFlag(std::string help, OfflineOptions& options) {
  Flag flag = MakeStringFlag("--in-namespace", "NAME", std::move(help), options.in_namespace);
  flag.short_name = "-n";
  return flag;
}

}  // namespace usher
