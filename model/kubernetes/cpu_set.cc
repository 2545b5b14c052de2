#include "model/kubernetes/cpu_set.h"

#include <fmt/core.h>

#include "base/text.h"
#include "json/json_writer.h"

namespace usher {

Result<std::vector<CpuRange>> ParseCpuSet(std::string_view text, int32_t max_range_end) {
  std::vector<CpuRange> ranges;
  if (text.empty()) return ranges;
  for (const std::string_view item : SplitString(text, ',')) {
    const std::vector<std::string_view> ends = SplitString(item, '-');
    const std::optional<int32_t> first = ParseInt32(ends.front());
    const std::optional<int32_t> last = ParseInt32(ends.back());
    if (ends.size() > 2 || !first || !last) {
      return Error{fmt::format(R"({} must be a CPU number or a range, without spaces, as in "0-3,8")",
                               QuoteString(TruncateText(item, 40)))};
    }
    if (ends.size() == 2 && *last > max_range_end)
      return Error{fmt::format("the range {}-{} must end at {} at most", *first, *last, max_range_end)};
    ranges.push_back({*first, *last});
  }
  return ranges;
}

}  // namespace usher
