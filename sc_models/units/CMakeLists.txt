find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_program(VERILATOR verilator REQUIRED)
execute_process(COMMAND ${VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE verilator_root
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(verilator_include ${verilator_root}/include)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${verilator_include}/verilated_config.h)
file(STRINGS ${verilator_include}/verilated_config.h version REGEX "define VERILATOR_VERSION_INTEGER")
string(REGEX MATCH "[0-9]+" verilator_version "${version}")

# Verilator's runtime, which the shared objects of all designs link.
configure_file(shim/runtime.cpp.in runtime.cpp COPYONLY)
add_library(warpglass_verilated SHARED ${CMAKE_CURRENT_BINARY_DIR}/runtime.cpp)
target_include_directories(warpglass_verilated SYSTEM PRIVATE ${verilator_include}
                           ${verilator_include}/vltstd)
target_compile_definitions(warpglass_verilated PRIVATE VL_TIME_CONTEXT)
target_compile_options(warpglass_verilated PRIVATE -O1 -w)
target_link_options(warpglass_verilated PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(warpglass_verilated PRIVATE Threads::Threads)
set_target_properties(warpglass_verilated PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPGLASS_LIB_DIR}
                      EXPORT_COMPILE_COMMANDS OFF)
warpglass_share(shim shim)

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
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/waves/through_vcd>)
endif()

file(GLOB parts CONFIGURE_DEPENDS loader/*.cpp waves/*.cpp)
add_library(warpglass_loader OBJECT ${parts})
warpglass_compile_options(warpglass_loader)
target_link_libraries(warpglass_loader PRIVATE warpglass_fst fmt::fmt)

warpglass_library(units warpglass::lockstep Threads::Threads)
target_link_libraries(warpglass_units PRIVATE warpglass_loader warpglass_fst)
add_dependencies(warpglass_units warpglass_verilated)

# A cached design also depends on the code that checked and built it, and on the runtime.
set(loader_digest "")
foreach(part loader/diagnostics.cpp loader/guard.cpp loader/recipe.cpp loader/tokens.cpp
             shim/runtime.cpp.in)
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/${part} part_digest)
  string(SHA256 loader_digest "${loader_digest}${part_digest}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()

# Designs are built, when they are first needed, with the tools that built the runtime.
set(compile_command ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER})
list(JOIN compile_command "\",\"" compile_command)
target_compile_definitions(warpglass_loader PRIVATE
  WARPGLASS_VERILATOR="${VERILATOR}"
  WARPGLASS_VERILATOR_INCLUDE="${verilator_include}"
  WARPGLASS_VERILATOR_VERSION=${verilator_version}
  WARPGLASS_MARCH_FLAG=$<$<BOOL:${WARPGLASS_MARCH}>:"-march=${WARPGLASS_MARCH}">
  WARPGLASS_COMPILER="${CMAKE_CXX_COMPILER}"
  WARPGLASS_COMPILE_COMMAND="${compile_command}"
  WARPGLASS_LOADER_DIGEST="${loader_digest}"
  WARPGLASS_TOOL_VERSIONS="${verilator_version} ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}")
