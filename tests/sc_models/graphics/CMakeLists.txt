warpglass_test(graphics warpglass::ptx warpglass::chip)
