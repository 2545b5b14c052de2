usher_add_library(cache usher_model)
