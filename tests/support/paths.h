#pragma once

#include <filesystem>
#include <string>

namespace usher::test {

// Returns the absolute path of `relative`, a path in the source tree.
std::filesystem::path GetSourcePath(const std::filesystem::path& relative);

// Returns the path of the usher binary in this program's build directory.
std::string GetUsherBinaryPath();

// Returns the path of the executable `name` in $KUBE_BIN or $PATH. Throws if it is in neither.
std::string FindProgram(const std::string& name);

// A new temporary directory. The destructor removes it recursively.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& GetPath() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// Returns the value of the environment variable `name`, or "" if it is not set.
std::string GetEnvironmentVariable(const char* name);

}  // namespace usher::test
