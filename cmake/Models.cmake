# warpglass::models: the chip, its units and their benches, for another project to link.
add_library(warpglass_models INTERFACE)
add_library(warpglass::models ALIAS warpglass_models)
target_link_libraries(warpglass_models INTERFACE warpglass::benches warpglass::chip warpglass::ptx)
target_compile_features(warpglass_models INTERFACE cxx_std_20)
target_include_directories(warpglass_models INTERFACE $<INSTALL_INTERFACE:share/warpglass/headers>)

# Its program may lie anywhere, and so is told where the RTL and the presets are.
target_sources(warpglass_models INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/base/support/client/prefix.cpp>
  $<INSTALL_INTERFACE:share/warpglass/headers/base/support/client/prefix.cpp>)
target_compile_definitions(warpglass_models INTERFACE
  $<BUILD_INTERFACE:WARPGLASS_PREFIX="${PROJECT_BINARY_DIR}">
  $<INSTALL_INTERFACE:WARPGLASS_PREFIX="$<INSTALL_PREFIX>">)
