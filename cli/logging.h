#pragma once

#include <string>

namespace usher {

// Makes spdlog's default logger write messages of at least `level` to standard error, one line per message.
// `format` is "text" or "json".
void ConfigureLogging(const std::string& format, const std::string& level);

}  // namespace usher
