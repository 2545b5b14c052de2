usher_add_library(json usher_base PRIVATE simdjson::simdjson PkgConfig::re2 PkgConfig::yaml)
