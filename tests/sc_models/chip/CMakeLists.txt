find_package(tomlplusplus REQUIRED)
warpglass_test(chip warpglass::chip tomlplusplus::tomlplusplus)
