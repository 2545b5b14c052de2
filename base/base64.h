#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace usher {

void AppendBase64(std::string& out, std::string_view bytes);
std::string EncodeBase64(std::string_view bytes);

// Returns `text` decoded like Go's base64.StdEncoding (padding required, CR and LF ignored), or nullopt.
std::optional<std::string> DecodeBase64(std::string_view text);

}  // namespace usher
