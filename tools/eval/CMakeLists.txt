warpglass_library(eval warpglass::benches warpglass::ptx warpglass::units)
