usher_add_library(model usher_json PRIVATE PkgConfig::re2)
