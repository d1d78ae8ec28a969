# Builds a stand-alone SystemC bench around a module of the RTL. It needs the Warpglass checkout
# that holds this file, but no build of it. examples/benches shows its use.

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
include(${CMAKE_CURRENT_LIST_DIR}/SystemC.cmake)

# warpglass_pin_bench(NAME TOP module RTL folder SOURCES file... [VERILATOR_ARGS argument...])
#
# The program NAME, from SOURCES and the class V<module>, which is verilated from rtl/common and
# rtl/<folder>. A .sv file beside the bench replaces the one of the same name.
function(warpglass_pin_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 bench "" "TOP;RTL" "SOURCES;VERILATOR_ARGS")
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)

  file(GLOB modules CONFIGURE_DEPENDS ${root}/rtl/common/*.sv ${root}/rtl/${bench_RTL}/*.sv)
  set(packages ${modules})
  list(FILTER packages INCLUDE REGEX "_pkg\\.sv$")
  set(ordered ${root}/rtl/common/isa_pkg.sv ${packages} ${modules})
  list(REMOVE_DUPLICATES ordered)
  foreach(file IN LISTS ordered)
    cmake_path(GET file FILENAME file_name)
    file(GLOB own CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${file_name})
    if(own)
      set(file ${own})
    endif()
    list(APPEND rtl ${file})
  endforeach()

  add_executable(${name} ${bench_SOURCES})
  verilate(${name} SYSTEMC TRACE TRACE_STRUCTS TOP_MODULE ${bench_TOP} PREFIX V${bench_TOP}
           SOURCES ${rtl} VERILATOR_ARGS --assert --no-timing -Wno-fatal ${bench_VERILATOR_ARGS})
  target_include_directories(${name} PRIVATE ${root})
  target_link_libraries(${name} PRIVATE PkgConfig::SystemC fmt::fmt)

  # The generated files compile as one, so that the headers of SystemC are read fewer times.
  set_target_properties(${name} PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(generated ${name} SOURCES)
  list(FILTER generated INCLUDE REGEX "/V${bench_TOP}[^/]*$")
  set_source_files_properties(${generated} PROPERTIES UNITY_GROUP verilated)
endfunction()
