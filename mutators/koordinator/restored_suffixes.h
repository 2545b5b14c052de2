#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "cache/kinds/profiles.h"

namespace usher::koordinator {

// The label suffixes that a pod already has when it is created again, for example from a backup.
class RestoredSuffixes {
 public:
  RestoredSuffixes() = default;
  // `record` is the submitted value of kProfilesAnnotation, or "", and `labels` are the submitted labels.
  RestoredSuffixes(std::string_view record, Value labels, const ProfileSet& profiles);

  // Returns whether `label`, the pod's label after any earlier edits, still has the suffix of `profile`.
  bool HasSuffix(const CachedProfile& profile, Value label) const;

 private:
  // Maps a profile and a label key to the submitted value of that label.
  std::map<std::pair<const CachedProfile*, std::string_view>, std::string_view> submitted_values_;
};

}  // namespace usher::koordinator
