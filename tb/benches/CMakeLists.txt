warpglass_library(benches warpglass::waves)
