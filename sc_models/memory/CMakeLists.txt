include(${PROJECT_SOURCE_DIR}/cmake/SystemC.cmake)

# Nothing refers to a policy, which adds itself to a list; so every one is linked regardless.
file(GLOB policies CONFIGURE_DEPENDS policies/*.cpp)
add_library(warpglass_policies STATIC ${policies})
add_library(warpglass::policies ALIAS warpglass_policies)
warpglass_compile_options(warpglass_policies)
target_link_libraries(warpglass_policies PRIVATE fmt::fmt)

warpglass_library(memory "$<LINK_LIBRARY:WHOLE_ARCHIVE,warpglass::policies>" warpglass::golden
                  warpglass::simt warpglass::trace PkgConfig::SystemC ${CMAKE_DL_LIBS})
