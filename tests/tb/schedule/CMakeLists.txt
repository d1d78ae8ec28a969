warpglass_test(schedule warpglass::loader)
