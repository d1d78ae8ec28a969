warpglass_test(chip warpglass::chip)
