#pragma once

#include <span>
#include <string>
#include <string_view>

namespace usher {

// Returns the case-insensitive edit distance of `a` and `b` in insertions, deletions, substitutions and
// adjacent transpositions. Stops early and returns `max_distance` + 1 if the distance is greater.
size_t ComputeEditDistance(std::string_view a, std::string_view b, size_t max_distance);

// Returns the first of the `candidates` closest to `word`, or "" if none is within `max_distance` edits.
template <class Candidates>
std::string_view FindClosestMatch(std::string_view word, const Candidates& candidates, size_t max_distance) {
  std::string_view closest;
  size_t min_distance = max_distance + 1;
  for (const std::string_view candidate : candidates) {
    const size_t distance = ComputeEditDistance(word, candidate, max_distance);
    if (distance >= min_distance) continue;
    min_distance = distance;
    closest = candidate;
  }
  return closest;
}

// Returns `; did you mean "x"?` if `word` is a likely typo of one of `candidates`, else "".
std::string FormatSuggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace usher
