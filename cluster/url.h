#pragma once

#include <string>
#include <string_view>

#include "model/apimachinery/api_resource.h"

namespace usher {

struct HttpsUrl {
  // Throws std::invalid_argument unless `text` is https://HOST[:PORT][/PATH].
  static HttpsUrl ParseUrl(std::string_view text);

  std::string host;       // Without the brackets of an IPv6 address.
  std::string port;       // "443" by default.
  std::string authority;  // HOST[:PORT], verbatim.
  std::string path;       // Without a trailing slash.
};

// Returns `text` percent-encoded for use as one path segment or query value.
std::string EncodeUrlComponent(std::string_view text);

// Returns the URL path of `resource`, narrowed to `namespace_name` and `name` if they are not empty.
std::string BuildApiPath(const ApiResource& resource, std::string_view namespace_name = {},
                         std::string_view name = {});

}  // namespace usher
