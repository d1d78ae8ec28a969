warpglass_test(eval warpglass::eval)
add_dependencies(eval_tests warpglass)
