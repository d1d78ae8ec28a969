find_package(nlohmann_json REQUIRED)

warpglass_library(sweep warpglass::support)
target_link_libraries(warpglass_sweep PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(warpglass_sweep PRIVATE -O0)  # the runs that it starts do the work
