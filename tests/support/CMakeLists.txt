usher_add_library(test_support usher_cli GTest::gmock nlohmann_json::nlohmann_json rapidcheck Boost::headers OpenSSL::SSL)
set_source_files_properties(paths.cc PROPERTIES COMPILE_DEFINITIONS
  "USHER_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";USHER_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
  SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(usher_test_support usher)

add_library(usher_test_main STATIC main.cc)
target_link_libraries(usher_test_main PRIVATE usher_options GTest::gmock)
