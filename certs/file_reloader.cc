#include "certs/file_reloader.h"

#include <spdlog/spdlog.h>

#include "base/backoff.h"
#include "base/files.h"
#include "base/text.h"

namespace usher {

std::jthread StartFileReloader(const std::vector<std::string>& paths, std::chrono::nanoseconds period,
                               const LoadCallback& load, prometheus::Counter& errors) {
  // Compares contents, because the kubelet updates a mounted Secret by swapping a directory symlink.
  auto load_if_changed = [paths, load, loaded_contents = std::vector<std::string>()]() mutable {
    std::vector<std::string> contents;
    contents.reserve(paths.size());
    for (const std::string& path : paths) contents.emplace_back(StripByteOrderMark(ReadFile(path)));
    if (contents == loaded_contents) return;
    try {
      load(contents);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", JoinStrings(paths, " and "), error.what()));
    }
    loaded_contents = std::move(contents);
    spdlog::info("loaded {}", JoinStrings(paths, " and "));
  };
  load_if_changed();
  return std::jthread([load_if_changed, period, &errors](const std::stop_token& stop) mutable {
    while (SleepUnlessStopped(period, stop)) {
      try {
        load_if_changed();
      } catch (const std::exception& error) {
        errors.Increment();
        spdlog::warn("keeping the last valid certificate: {}", error.what());
      }
    }
  });
}

}  // namespace usher
