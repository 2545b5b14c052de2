#include "cli/logging.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "base/text.h"
#include "json/json_writer.h"

namespace usher {
namespace {

// Writes the log message with escaping, because it may contain user input.
struct EscapingFormatter : spdlog::custom_flag_formatter {
  explicit EscapingFormatter(bool json) : is_json(json) {}

  void format(const spdlog::details::log_msg& message, const std::tm&, spdlog::memory_buf_t& out) override {
    const std::string_view payload(message.payload.data(), message.payload.size());
    out.append(is_json ? QuoteString(payload) : EscapeControlCharacters(payload));
  }
  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<EscapingFormatter>(is_json);
  }

  bool is_json;
};

}  // namespace

void ConfigureLogging(const std::string& format, const std::string& level) {
  const bool is_json = format == "json";
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapingFormatter>('*', is_json)
      .set_pattern(is_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%*})"
                           : "%Y-%m-%dT%T.%eZ %l %*");
  auto logger = std::make_shared<spdlog::logger>("usher", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  logger->set_level(spdlog::level::from_str(level));
  spdlog::set_default_logger(std::move(logger));
}

}  // namespace usher
