#pragma once

#include <set>
#include <string>
#include <vector>

#include "cache/store.h"
#include "cluster/api_client.h"
#include "json/document.h"

namespace usher {

// Reads and updates the caBundle fields of webhook configurations. Methods throw ApiError on failure.
class CaBundleInjector {
 public:
  enum class InjectionResult { kUnchanged, kInjected, kConflict };

  // Reads `configurations`, skipping those that do not exist, and unwatched ones that RBAC forbids, as the
  // 0.1.0 chart does.
  CaBundleInjector(ApiClient& client, const std::vector<ListOptions>& configurations, std::stop_token stop);

  // Returns the PEM certificates that any webhook trusted when it was read.
  std::string GetTrustedCertificates() const;
  // Sets every webhook's caBundle to `bundle`. Returns kConflict if a configuration changed after it was
  // read.
  InjectionResult InjectCaBundle(const std::string& bundle) const;

 private:
  struct Configuration {
    std::string path;
    Document object;
    std::set<std::string> bundles;  // The distinct decoded caBundle values.
  };

  ApiClient& client_;
  std::stop_token stop_;
  std::vector<Configuration> configurations_;
};

}  // namespace usher
