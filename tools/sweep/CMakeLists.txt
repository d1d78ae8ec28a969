find_package(nlohmann_json REQUIRED)

warpglass_library(sweep warpglass::support)
target_link_libraries(warpglass_sweep PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(warpglass_sweep PRIVATE -O0)  # the runs that it starts do the work

add_library(warpglass_opens SHARED preload/opens.cpp)
warpglass_compile_options(warpglass_opens)
set_target_properties(warpglass_opens PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPGLASS_LIB_DIR})
# The C library's other names for the same functions.
target_link_options(warpglass_opens PRIVATE
  LINKER:--defsym=open64=open,--defsym=__open_2=open,--defsym=__open64_2=open
  LINKER:--defsym=openat64=openat,--defsym=__openat_2=openat,--defsym=__openat64_2=openat
  LINKER:--defsym=fopen64=fopen,--defsym=freopen64=freopen)
add_dependencies(warpglass_sweep warpglass_opens)
