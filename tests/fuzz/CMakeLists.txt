# scripts/fuzz configures the build with the flags that instrument the libraries.
file(GLOB targets CONFIGURE_DEPENDS *_fuzzer.cc)
add_custom_target(usher_fuzzers)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(usher_${name} ${source})
  target_link_libraries(usher_${name} PRIVATE usher_cli nlohmann_json::nlohmann_json)
  target_link_options(usher_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(usher_fuzzers usher_${name})
endforeach()

add_executable(usher_fuzz_seeds seeds.cc)
target_link_libraries(usher_fuzz_seeds PRIVATE usher_test_support)
add_dependencies(usher_fuzzers usher_fuzz_seeds)
