warpglass_library(schedule warpglass::support)
