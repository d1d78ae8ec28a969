find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpglass ${sources})
warpglass_compile_options(warpglass)
set_target_properties(warpglass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPGLASS_BIN_DIR})
target_link_libraries(warpglass PRIVATE CLI11::CLI11 warpglass::support)
# The option parser runs once; optimising it would only slow the build.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS WARPGLASS_VERSION="${PROJECT_VERSION}")

target_link_libraries(warpglass PRIVATE warpglass_handover warpglass::report warpglass::mps
                      warpglass::ptx warpglass::sass)
target_link_libraries(warpglass PRIVATE warpglass::claims warpglass::signoff warpglass::sweep)
add_dependencies(warpglass cudart)
include(${PROJECT_SOURCE_DIR}/cmake/Toolkit.cmake)
list(JOIN WARPGLASS_CUDA_FLAGS "\",\"" cuda_flags)
set_property(SOURCE toolchain.cpp PROPERTY COMPILE_DEFINITIONS
             WARPGLASS_CLANG="${WARPGLASS_CLANG}" WARPGLASS_CUDA_FLAGS="${cuda_flags}")

find_package(nlohmann_json REQUIRED)
target_link_libraries(warpglass PRIVATE warpglass::eval warpglass::synthesis nlohmann_json::nlohmann_json)

target_link_libraries(warpglass PRIVATE warpglass::scene warpglass_printf)  # shaders may print too

# A plug-in is compiled as the product was, against its headers. It finds SystemC and fmt loaded.
file(MAKE_DIRECTORY ${WARPGLASS_SHARE_DIR}/headers)
foreach(folder base tb sc_models sw)
  warpglass_share(${PROJECT_SOURCE_DIR}/${folder} headers/${folder})
endforeach()
get_target_property(systemc_standard PkgConfig::SystemC INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(warpglass PRIVATE
                           WARPGLASS_PLUGIN_COMPILER="${CMAKE_CXX_COMPILER}","-D${systemc_standard}")
