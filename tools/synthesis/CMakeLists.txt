find_package(nlohmann_json REQUIRED)
warpglass_library(synthesis warpglass::units)
target_link_libraries(warpglass_synthesis PRIVATE nlohmann_json::nlohmann_json)
