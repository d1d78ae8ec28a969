find_package(tomlplusplus REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

warpglass_library(scene warpglass::shader warpglass::chip)
target_link_libraries(warpglass_scene PRIVATE PkgConfig::stb tomlplusplus::tomlplusplus)
