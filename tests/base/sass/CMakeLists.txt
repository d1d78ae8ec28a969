warpglass_test(sass warpglass::sass)
