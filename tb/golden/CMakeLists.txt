warpglass_library(golden warpglass::simt)
file(GLOB monitor CONFIGURE_DEPENDS ../monitor/*.cpp)
target_sources(warpglass_golden PRIVATE ${monitor})
