#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <openssl/err.h>
#include <openssl/pem.h>

namespace usher::openssl {

// Throws the error in OpenSSL's queue unless `succeeded`.
inline void CheckSuccess(bool succeeded) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  throw std::runtime_error(std::string("OpenSSL failed: ") + (reason != nullptr ? reason : "unknown error"));
}

// Returns an owner that calls `free` on `object`. Throws if `object` is nullptr.
template <class T, class Free>
std::shared_ptr<T> TakeOwnership(T* object, Free* free) {
  CheckSuccess(object != nullptr);
  return {object, free};
}

// Returns the text that `write` writes to the BIO that it is passed.
std::string WritePem(const auto& write) {
  const auto buffer = TakeOwnership(BIO_new(BIO_s_mem()), BIO_free);
  CheckSuccess(write(buffer.get()) == 1);
  char* data = nullptr;
  const long size = BIO_get_mem_data(buffer.get(), &data);
  return {data, static_cast<size_t>(size)};
}

inline std::string EncodePrivateKey(const EVP_PKEY* key) {
  return WritePem(
      [key](BIO* out) { return PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr); });
}

inline std::shared_ptr<BIO> CreateMemoryBio(const std::string& pem) {
  return TakeOwnership(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
}

// Without this callback, OpenSSL prompts on the terminal for the passphrase of encrypted PEM.
inline int RejectPassphrasePrompt(char* /*out*/, int /*size*/, int /*writing*/, void* /*user*/) { return -1; }

// Returns the private key in `pem`, or nullptr if it is missing or encrypted.
inline std::shared_ptr<EVP_PKEY> ReadPrivateKey(const std::string& pem) {
  return {PEM_read_bio_PrivateKey(CreateMemoryBio(pem).get(), nullptr, RejectPassphrasePrompt, nullptr),
          EVP_PKEY_free};
}

}  // namespace usher::openssl
