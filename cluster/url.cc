#include "cluster/url.h"

#include <stdexcept>

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "json/json_writer.h"

namespace usher {

HttpsUrl HttpsUrl::ParseUrl(std::string_view text) {
  const auto url = boost::urls::parse_absolute_uri(text);
  if (!url || url->scheme_id() != boost::urls::scheme::https || url->encoded_host().empty() ||
      url->has_query() || url->has_userinfo() || (url->has_port() && url->port_number() == 0)) {
    throw std::invalid_argument(QuoteString(text) + " must be a URL of the form https://HOST:PORT");
  }
  std::string path(url->encoded_path());
  while (path.ends_with('/')) path.pop_back();
  return {.host = url->host_address(),
          .port = url->has_port() ? std::string(url->port()) : "443",
          .authority = std::string(url->encoded_host_and_port()),
          .path = std::move(path)};
}

std::string EncodeUrlComponent(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string BuildApiPath(const ApiResource& resource, std::string_view namespace_name,
                         std::string_view name) {
  std::string path = resource.group.empty() ? "/api" : "/apis/" + EncodeUrlComponent(resource.group);
  const auto append_segment = [&path](std::string_view segment) {
    if (segment == "." || segment == "..")
      throw std::invalid_argument("invalid object name " + QuoteString(segment));
    path.append("/").append(EncodeUrlComponent(segment));
  };
  append_segment(resource.version);
  if (resource.namespaced && !namespace_name.empty()) {
    append_segment("namespaces");
    append_segment(namespace_name);
  }
  append_segment(resource.plural);
  if (!name.empty()) append_segment(name);
  return path;
}

}  // namespace usher
