warpglass_test(ptx warpglass::ptx warpglass::chip warpglass::benches warpglass::sass)
