warpglass_test(isa warpglass::isa)
