warpglass_library(golden warpglass::simt)
