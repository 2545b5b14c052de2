#include "base/base64.h"

#include <openssl/evp.h>

namespace usher {

void AppendBase64(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  // OpenSSL's terminating NUL overwrites the string's terminator.
  out.resize(start + ((bytes.size() + 2) / 3 * 4));
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(&out[start]),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
}

std::string EncodeBase64(std::string_view bytes) {
  std::string text;
  AppendBase64(text, bytes);
  return text;
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string encoded(text);
  std::erase_if(encoded, [](char c) { return c == '\r' || c == '\n'; });
  // OpenSSL would accept leading and trailing whitespace, and padding at any offset.
  const size_t end = std::min(encoded.find_first_not_of(kAlphabet), encoded.size());
  const std::string_view padding = std::string_view(encoded).substr(end);
  if (encoded.size() % 4 != 0 || !std::string_view("==").starts_with(padding)) return std::nullopt;
  std::string bytes(encoded.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                  reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size()));
  bytes.resize(bytes.size() - padding.size());
  return bytes;
}

}  // namespace usher
