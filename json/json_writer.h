#pragma once

#include <string>
#include <string_view>

namespace usher {

// Append or return `text` as a JSON string. Messages and logs also use this format for user input.
void AppendQuoted(std::string& out, std::string_view text);
std::string QuoteString(std::string_view text);

}  // namespace usher
