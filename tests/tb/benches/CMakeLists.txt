warpglass_test(benches warpglass::benches)
