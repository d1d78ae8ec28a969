warpglass_library(signoff warpglass::benches warpglass::chip warpglass::synthesis)
warpglass_share(../formal formal)
warpglass_share(equivalent signoff)
