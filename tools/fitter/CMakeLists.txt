add_library(warpglass_fitter STATIC accuracy.cpp fit.cpp remez.cpp targets.cpp)
add_library(warpglass::fitter ALIAS warpglass_fitter)
warpglass_compile_options(warpglass_fitter)
target_link_libraries(warpglass_fitter PUBLIC warpglass::golden)

add_executable(sfu_fitter main.cpp)
warpglass_compile_options(sfu_fitter)
target_link_libraries(sfu_fitter PRIVATE warpglass::fitter)
set_target_properties(sfu_fitter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPGLASS_BIN_DIR})
