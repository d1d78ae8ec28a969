cmake_minimum_required(VERSION 3.25)
project(Warpglass VERSION 0.1.0 LANGUAGES CXX)

option(WARPGLASS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPGLASS_WERROR "Treat warnings in the product's source as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Files compile in batches, which is far quicker from scratch. Turn it off to rebuild less after an
# edit to the C++.
if(PROJECT_IS_TOP_LEVEL)
  option(CMAKE_UNITY_BUILD "Compile each folder's files together" ON)
elseif(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)  # takes a batch for headers
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(WARPGLASS_SANITIZE "" CACHE STRING "Sanitizers for all C++: address,undefined or thread")
if(WARPGLASS_SANITIZE)
  add_compile_options(-fsanitize=${WARPGLASS_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WARPGLASS_SANITIZE})
endif()

include(cmake/Processor.cmake)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
include(cmake/Targets.cmake)

# The build tree has the shape of an installation: bin/, lib/ and share/warpglass/.
set(WARPGLASS_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(WARPGLASS_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(WARPGLASS_SHARE_DIR ${PROJECT_BINARY_DIR}/share/warpglass)
warpglass_share(rtl rtl)

# Each folder is one target. The top-level ones are floors, and each uses only those below it.
include(cmake/Floors.cmake)
warpglass_floor(base support isa sass simt)
warpglass_floor(tb golden monitor lockstep schedule loader pins waves benches)
warpglass_floor(sc_models trace units memory sm graphics chip)
warpglass_floor(sw ptx shader scene debug report mps cudart)
warpglass_floor(tools isa_tables fitter eval synthesis signoff claims sweep cli)
add_subdirectory(examples/own_dram)

# No run spends much time in these, and they build sooner when they are less optimised.
foreach(target warpglass cudart_common warpglass_chip warpglass_debug warpglass_eval
        warpglass_handover warpglass_loader warpglass_mps warpglass_ptx warpglass_report
        warpglass_sass warpglass_scene warpglass_schedule warpglass_shader warpglass_signoff warpglass_support
        warpglass_synthesis warpglass_waves)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

include(cmake/Models.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

if(WARPGLASS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
