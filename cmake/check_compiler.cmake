# Stops the configuration if the compiler or its standard library is older than usher requires.
set(usher_min_version_GNU 16)
set(usher_min_version_Clang 22)
set(usher_compiler_requirement "usher requires GCC 16, or clang 22 with the libstdc++ of GCC 16")
if(NOT CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL "${usher_min_version_${CMAKE_CXX_COMPILER_ID}}"
   OR NOT DEFINED usher_min_version_${CMAKE_CXX_COMPILER_ID})
  message(FATAL_ERROR "${usher_compiler_requirement}, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and delete ${PROJECT_BINARY_DIR}.")
endif()

include(CheckSourceCompiles)
check_source_compiles(CXX [[
  #include <version>
  static_assert(_GLIBCXX_RELEASE >= 16);
  int main() {}
]] usher_has_libstdcxx_16)
if(NOT usher_has_libstdcxx_16)
  message(FATAL_ERROR "${usher_compiler_requirement}, but ${CMAKE_CXX_COMPILER} uses another standard library. "
    "Add --gcc-install-dir to CXXFLAGS, and delete ${PROJECT_BINARY_DIR}.")
endif()
