warpglass_test(units warpglass::units)
