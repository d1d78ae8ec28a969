warpglass_test(memory warpglass::chip)
