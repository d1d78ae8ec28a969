warpglass_test(simt warpglass::golden)
