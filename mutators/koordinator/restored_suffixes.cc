#include "mutators/koordinator/restored_suffixes.h"

#include <ranges>

namespace usher::koordinator {

RestoredSuffixes::RestoredSuffixes(std::string_view record, Value labels, const ProfileSet& profiles) {
  if (record.empty()) return;
  const Result<Document> parsed = Document::Parse(record);
  if (!parsed) return;
  // Each label's value without the suffixes of the profiles visited so far, which were applied later.
  std::map<std::string_view, std::string_view> prefixes;
  for (const auto& profile : std::views::reverse(profiles.GetProfiles())) {
    if (profile->label_suffixes.empty() ||
        parsed->GetRoot()[profile->id.GetName()]["applied"].AsBool() != true)
      continue;
    for (const auto& [key, suffix] : profile->label_suffixes) {
      const std::string_view value = labels[key].AsString();
      std::string_view& prefix = prefixes.try_emplace(key, value).first->second;
      if (prefix.ends_with(suffix)) {
        prefix.remove_suffix(suffix.size());
      } else if (!value.ends_with(suffix)) {
        continue;
      }
      submitted_values_[{profile.get(), key}] = value;
    }
  }
}

bool RestoredSuffixes::HasSuffix(const CachedProfile& profile, Value label) const {
  const auto found = submitted_values_.find({&profile, label.GetKey()});
  return found != submitted_values_.end() && label.AsString().starts_with(found->second);
}

}  // namespace usher::koordinator
