#include <stdexcept>
#include <utility>

#include "base/text.h"
#include "json/json_writer.h"
#include "server/http_server.h"

namespace usher {

ListenAddress ListenAddress::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::optional<int32_t> port =
      colon == std::string_view::npos ? std::nullopt : ParseInt32(text.substr(colon + 1));
  if (!port || !std::in_range<uint16_t>(*port)) {
    throw std::invalid_argument(QuoteString(text) + " must be HOST:PORT, or :PORT for every address");
  }
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {std::string(host), static_cast<uint16_t>(*port)};
}

}  // namespace usher
