warpglass_library(simt warpglass::isa)
