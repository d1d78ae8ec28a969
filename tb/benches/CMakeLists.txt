warpglass_library(benches warpglass::waves)
add_subdirectory(sm)
