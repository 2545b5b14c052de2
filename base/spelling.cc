#include "base/spelling.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"

namespace usher {

size_t ComputeEditDistance(std::string_view a, std::string_view b, size_t max_distance) {
  if (a.size() > b.size() + max_distance || b.size() > a.size() + max_distance) return max_distance + 1;
  const auto is_equal = [&](size_t i, size_t j) { return ToLowerAscii(a[i - 1]) == ToLowerAscii(b[j - 1]); };
  // The last three rows of the dynamic programming table of prefix distances.
  std::vector<size_t> cells(3 * (b.size() + 1));
  const auto cell = [&](size_t i, size_t j) -> size_t& { return cells[(3 * j) + (i % 3)]; };
  for (size_t j = 0; j <= b.size(); ++j) cell(0, j) = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    size_t row_min = cell(i, 0) = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t distance =
          std::min({cell(i - 1, j - 1) + (is_equal(i, j) ? 0 : 1), cell(i - 1, j) + 1, cell(i, j - 1) + 1});
      const bool is_transposed = i > 1 && j > 1 && is_equal(i, j - 1) && is_equal(i - 1, j);
      cell(i, j) = is_transposed ? std::min(distance, cell(i - 2, j - 2) + 1) : distance;
      row_min = std::min(row_min, cell(i, j));
    }
    if (row_min > max_distance) return max_distance + 1;
  }
  return std::min(cell(a.size(), b.size()), max_distance + 1);
}

std::string FormatSuggestion(std::string_view word, std::span<const std::string_view> candidates) {
  const auto closest = FindClosestMatch(word, candidates, std::min(4UZ, (word.size() + 1) / 3));
  return closest.empty() ? "" : fmt::format("; did you mean \"{}\"?", closest);
}

}  // namespace usher
