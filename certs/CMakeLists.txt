usher_add_library(certs usher_cluster PRIVATE OpenSSL::Crypto)
