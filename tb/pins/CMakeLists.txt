warpglass_library(pins warpglass::loader warpglass::lockstep)
