#include "tests/support/paths.h"

#include <cstdlib>

#include <unistd.h>

#include "base/text.h"

namespace usher::test {

namespace fs = std::filesystem;

fs::path GetSourcePath(const fs::path& relative) { return USHER_SOURCE_DIR / relative; }

std::string GetUsherBinaryPath() { return USHER_BINARY_DIR "/usher"; }

std::string FindProgram(const std::string& name) {
  const std::string search_path = GetEnvironmentVariable("KUBE_BIN") + ":" + GetEnvironmentVariable("PATH");
  for (const std::string_view directory : SplitString(search_path, ':')) {
    const fs::path program = fs::path(directory) / name;
    if (!directory.empty() && access(program.c_str(), X_OK) == 0) return program;
  }
  throw std::runtime_error(name + " is in neither $KUBE_BIN nor PATH; ./dev test installs it");
}

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "usher-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string GetEnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace usher::test
