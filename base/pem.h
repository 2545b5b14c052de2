#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace usher {

// Returns each complete CERTIFICATE block of `text`, without decoding it. Like Go, skips all other text, so
// that a truncated block does not hide the next one. Also skips byte order marks.
std::vector<std::string> SplitPemCertificates(std::string_view text);

}  // namespace usher
