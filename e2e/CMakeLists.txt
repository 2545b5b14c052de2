add_compile_options(-O0)
add_subdirectory(support)
usher_test_programs(e2e usher_e2e_support)
# It waits for seven rollouts of the chart.
set_tests_properties(e2e.kubelet PROPERTIES TIMEOUT 2400)
