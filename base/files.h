#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace usher {

// Read or overwrite the whole file at `path`. Both throw std::runtime_error with the path and the cause.
std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::string_view content);

}  // namespace usher
