warpglass_library(sass warpglass::isa)
