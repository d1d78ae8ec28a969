warpglass_test(synthesis warpglass::synthesis warpglass::chip)
