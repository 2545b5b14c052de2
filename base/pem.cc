#include "base/pem.h"

#include <utility>

#include "base/text.h"

namespace usher {

std::vector<std::string> SplitPemCertificates(std::string_view text) {
  std::vector<std::string> blocks;
  std::string block;
  for (std::string_view line : SplitString(text, '\n')) {
    line = TrimWhitespace(StripByteOrderMark(line));
    if (line == "-----BEGIN CERTIFICATE-----") {
      block.clear();
    } else if (block.empty() || line.empty()) {
      continue;
    }
    block.append(line) += '\n';
    if (line == "-----END CERTIFICATE-----") blocks.push_back(std::exchange(block, {}));
  }
  return blocks;
}

}  // namespace usher
