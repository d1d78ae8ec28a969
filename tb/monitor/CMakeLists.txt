warpglass_library(monitor warpglass::golden)
