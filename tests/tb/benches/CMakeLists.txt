warpglass_test(benches warpglass::benches warpglass::units)
