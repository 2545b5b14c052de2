usher_add_library(cluster usher_cache PRIVATE Boost::headers Boost::url OpenSSL::SSL)
