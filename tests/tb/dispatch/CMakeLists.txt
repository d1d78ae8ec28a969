warpglass_test(dispatch warpglass::benches warpglass::chip)
