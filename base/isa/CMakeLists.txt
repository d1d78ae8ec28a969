warpglass_library(isa warpglass::support)
