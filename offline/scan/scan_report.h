#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "offline/scan/owner_index.h"

namespace usher {

enum class ScanTopic {
  kDenied,
  kWarned,
  kWouldChange,
  kProfileEdited,
  kProfileDeleted,
  kMatched,
  kChanged,
  kNewlyDenied,
  kFailed,
};

struct ScanResult {
  ScanTopic topic;
  std::string heading;  // A rule id, a profile name or empty, depending on `topic`.
  std::string detail;
};

// Scan results, grouped by topic, heading and owner. Memory grows with the number of owners, not of pods.
class ScanReport {
 public:
  static constexpr size_t kMaxPodNameCount = 20;

  struct OwnerEntry {
    void AddPod(std::string_view name) {
      if (++pod_count <= kMaxPodNameCount) pod_names.emplace_back(name);
    }

    const std::string* detail;  // The detail of the first result, interned in the report.
    size_t pod_count = 0;
    std::vector<std::string> pod_names;
  };
  using Sections = std::map<std::pair<ScanTopic, std::string>, std::map<Owner, OwnerEntry>>;

  // Adds all `results` of one object that belongs to `owner`. `pod_name` is empty unless the object is a pod.
  void AddResults(const std::vector<ScanResult>& results, const Owner& owner, std::string_view pod_name = {});
  // Adds `pod_name` to every existing entry of `owner`.
  void AddOwnedPod(const Owner& owner, std::string_view pod_name);
  bool HasTopic(ScanTopic topic) const;
  bool HasEntry(const Owner& owner, ScanTopic topic, const std::string& heading) const;
  const Sections& GetSections() const { return sections_; }

  std::map<std::string, size_t> scanned_counts;  // Keyed by kind.
  std::vector<std::string> errors;

 private:
  Sections sections_;
  std::unordered_set<std::string> details_;
};

}  // namespace usher
