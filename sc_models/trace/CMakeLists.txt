warpglass_library(trace warpglass::golden)
