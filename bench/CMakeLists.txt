add_executable(usher_echo echo.cc)
target_link_libraries(usher_echo PRIVATE usher_cli)
