warpglass_library(units warpglass::waves)
