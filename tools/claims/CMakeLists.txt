find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

warpglass_library(claims warpglass::support)
target_link_libraries(warpglass_claims PRIVATE nlohmann_json::nlohmann_json
                      tomlplusplus::tomlplusplus)
target_compile_options(warpglass_claims PRIVATE -O0)  # the runs that it starts do the work
warpglass_share(${PROJECT_SOURCE_DIR}/examples/microbenchmarks microbenchmarks)
