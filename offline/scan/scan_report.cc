#include "offline/scan/scan_report.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace usher {

void ScanReport::AddResults(const std::vector<ScanResult>& results, const Owner& owner,
                            std::string_view pod_name) {
  std::set<const OwnerEntry*> counted;
  for (const ScanResult& result : results) {
    const auto [entry, inserted] = sections_[{result.topic, result.heading}].try_emplace(owner);
    if (inserted) entry->second.detail = &*details_.insert(result.detail).first;
    if (!pod_name.empty() && counted.insert(&entry->second).second) entry->second.AddPod(pod_name);
  }
}

void ScanReport::AddOwnedPod(const Owner& owner, std::string_view pod_name) {
  for (auto& [key, section] : sections_) {
    if (const auto entry = section.find(owner); entry != section.end()) entry->second.AddPod(pod_name);
  }
}

bool ScanReport::HasEntry(const Owner& owner, ScanTopic topic, const std::string& heading) const {
  const auto section = sections_.find({topic, heading});
  return section != sections_.end() && section->second.contains(owner);
}

bool ScanReport::HasTopic(ScanTopic topic) const {
  return std::ranges::contains(sections_ | std::views::keys | std::views::keys, topic);
}

}  // namespace usher
