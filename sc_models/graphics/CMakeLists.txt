warpglass_library(graphics warpglass::memory)
