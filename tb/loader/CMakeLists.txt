find_package(Threads REQUIRED)
find_program(VERILATOR verilator REQUIRED)
execute_process(COMMAND ${VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE verilator_root
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(verilator_include ${verilator_root}/include CACHE INTERNAL "")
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

warpglass_library(loader warpglass::isa warpglass::schedule Threads::Threads)
add_dependencies(warpglass_loader warpglass_verilated)

# A cached design also depends on the code that checked and built it, and on the runtime.
set(loader_digest "")
file(GLOB schedule RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ../schedule/*.cpp)
foreach(part assertions.cpp diagnostics.cpp guard.cpp links.cpp recipe.cpp tokens.cpp
             shim/runtime.cpp.in shim/wide.h ${schedule})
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
