find_package(ZLIB REQUIRED)

# GTKWave's library for FST files, where it comes with Verilator.
if(EXISTS ${verilator_include}/gtkwave)
  set(fst_sources fastlz.c fstapi.c lz4.c)
  list(TRANSFORM fst_sources PREPEND ${verilator_include}/gtkwave/)
  set_source_files_properties(${fst_sources} PROPERTIES LANGUAGE CXX)
  add_library(warpglass_fst STATIC ${fst_sources})
  target_include_directories(warpglass_fst SYSTEM INTERFACE ${verilator_include})
  target_compile_definitions(warpglass_fst PRIVATE FST_CONFIG_INCLUDE="fst_config.h")
  target_compile_options(warpglass_fst PRIVATE -O1 -w)
  target_link_libraries(warpglass_fst PRIVATE ZLIB::ZLIB)
  set_target_properties(warpglass_fst PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
else()
  add_library(warpglass_fst INTERFACE)
  target_include_directories(warpglass_fst INTERFACE
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/through_vcd>)
endif()

warpglass_library(waves warpglass::pins)
target_link_libraries(warpglass_waves PRIVATE warpglass_fst)
