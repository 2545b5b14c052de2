#pragma once

#include <string_view>

#include <re2/re2.h>

namespace usher::katalyst {

// Return whether `text` matches the CRD's pattern for a rootfs size or count. Both accept percentages.
inline bool IsSizeThreshold(std::string_view text) {
  static const RE2 kPattern(R"((0|[1-9]\d*)((\.\d+)?%?|[kKmMGTPeE]i?))");
  return RE2::FullMatch(text, kPattern);
}
inline bool IsCountThreshold(std::string_view text) {
  static const RE2 kPattern(R"((0|[1-9]\d*)(\.\d+)?%?|\d+)");
  return RE2::FullMatch(text, kPattern);
}

}  // namespace usher::katalyst
