add_executable(listing_tester main.cpp)
warpglass_compile_options(listing_tester)
target_compile_options(listing_tester PRIVATE -O0)
target_link_libraries(listing_tester PRIVATE warpglass::chip warpglass::sass warpglass::shader)
set_target_properties(listing_tester PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(listing_tester warpglass)

set(test "listings: A spread of kernels and shaders survives disasm and assembly")
add_test(NAME ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND listing_tester tests/fuzz/seeds examples/workloads/wmma_gemm.cu
                 examples/scenes/spikes.cu tests/e2e/programs/divergence.cu
                 tests/e2e/programs/textures.cu tests/e2e/cases/struct_params_and_symbols.cu)
set_tests_properties(${test} PROPERTIES LABELS listings TIMEOUT 600)

set(test "listings: Every kernel and shader survives disasm and assembly")
add_test(NAME ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} CONFIGURATIONS Long
         COMMAND listing_tester examples tests)
set_tests_properties(${test} PROPERTIES LABELS listings TIMEOUT 3600)
