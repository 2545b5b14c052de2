usher_add_library(cli usher_offline usher_validators usher_controllers usher_server
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command.cc PROPERTIES COMPILE_DEFINITIONS USHER_VERSION="${PROJECT_VERSION}")

add_executable(usher main.cc)
target_link_libraries(usher PRIVATE usher_cli)
