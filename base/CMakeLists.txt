usher_add_library(base fmt::fmt spdlog::spdlog PkgConfig::prometheus Threads::Threads
  PRIVATE PkgConfig::re2 OpenSSL::Crypto)
