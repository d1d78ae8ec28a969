warpglass_test(benches warpglass::sm_benches warpglass::units)
