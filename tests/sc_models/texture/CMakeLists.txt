warpglass_test(texture warpglass::chip warpglass::ptx)
