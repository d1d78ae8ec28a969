warpglass_library(sm warpglass::memory warpglass::monitor warpglass::units)
