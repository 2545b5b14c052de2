cmake_minimum_required(VERSION 4.4)
project(usher VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/check_compiler.cmake)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(USHER_FUZZ "Build the libFuzzer targets, which needs clang" OFF)
option(USHER_WERROR "Treat compiler warnings as errors" ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

add_library(usher_options INTERFACE)
target_include_directories(usher_options INTERFACE ${PROJECT_SOURCE_DIR})
# Designated initialisers omit fields on purpose. -Wsubobject-linkage treats the sources of a unity build as headers.
# -Wtsan reports the fences inside Asio. Clang reports Beast 1.81's use of std::aligned_storage in our instantiations.
target_compile_options(usher_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -Wno-tsan>
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
  $<$<BOOL:${USHER_WERROR}>:-Werror>)
# The binary must run on a stock Debian 12, whose libstdc++ is that of GCC 12.
target_link_options(usher_options INTERFACE -static-libstdc++ -static-libgcc)

# Under CMAKE_UNITY_BUILD each directory is compiled as one file, which takes a quarter of the time. So names
# in unnamed namespaces must differ within a directory.
function(usher_group_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(path ${source} ABSOLUTE)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET path PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER ${directory} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the calling directory the library usher_<name>, of every source file below it but main.cc.
# The other arguments go to target_link_libraries.
function(usher_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(usher_${name} STATIC ${sources})
  target_link_libraries(usher_${name} PUBLIC usher_options ${ARGN})
  usher_group_by_directory(usher_${name})
endfunction()

foreach(directory base json model cache admission mutators validators cluster certs controllers server offline cli)
  add_subdirectory(${directory})
endforeach()

if(BUILD_TESTING)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  add_subdirectory(tests)
  add_subdirectory(e2e)
  add_subdirectory(bench)
endif()

add_subdirectory(packaging)
