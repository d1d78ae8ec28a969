find_package(nlohmann_json REQUIRED)
warpglass_library(synthesis warpglass::units warpglass::benches nlohmann_json::nlohmann_json)
warpglass_share(techmap synthesis)
warpglass_share(${PROJECT_SOURCE_DIR}/scripts scripts)
