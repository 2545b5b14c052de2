#pragma once

#include "cli/flags/flags.h"
#include "cli/output.h"
#include "cluster/api_client.h"

namespace usher {

// The options that `usher review` and `usher scan` share.
struct OfflineOptions {
  // Returns a client for the cluster that kubectl would select. Throws if the kubeconfig is invalid.
  std::unique_ptr<ApiClient> CreateClient() const;
  Palette GetPalette() const;

  std::string kubeconfig;
  std::string context;
  std::string in_namespace;
  std::string output = "text";
  std::string color = "auto";
  bool strict = false;
  Settings settings;
};

// Returns `flags` followed by the shared flags and the settings flags, bound to `options`.
std::vector<Flag> MakeOfflineFlags(std::vector<Flag> flags, OfflineOptions& options);
Flag MakeInNamespaceFlag(std::string help, OfflineOptions& options);

}  // namespace usher
