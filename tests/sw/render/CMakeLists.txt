find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(osmesa REQUIRED IMPORTED_TARGET osmesa)
warpglass_test(render warpglass::scene nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::osmesa
               PkgConfig::stb)
target_sources(render_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests/e2e/warpglass.cpp)
add_dependencies(render_tests warpglass)
