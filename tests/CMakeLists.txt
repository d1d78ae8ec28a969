find_package(Catch2 REQUIRED)
include(Catch)

add_library(warpglass_test_main STATIC main.cpp)
target_include_directories(warpglass_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warpglass_test_main PUBLIC Catch2::Catch2)
target_compile_definitions(warpglass_test_main PUBLIC
  WARPGLASS_CATCH_MAJOR=${Catch2_VERSION_MAJOR} WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the product's libraries; optimising the tests would only slow the build.
target_compile_options(warpglass_test_main PUBLIC -O0 -Wall -Wextra -Wno-missing-field-initializers)

# warpglass_test(NAME [DEPENDENCY...]): the program tests/NAME_tests, from every .cpp file in the
# current folder. Each of its cases is one CTest test, labelled NAME.
function(warpglass_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE warpglass_test_main ${ARGN})
  # One folder below the build tree, as bin/ is, so that it finds share/ in the same way.
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: "
    PROPERTIES LABELS ${name} SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600
               ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS
     */CMakeLists.txt base/*/CMakeLists.txt tb/*/CMakeLists.txt sc_models/*/CMakeLists.txt
     sw/*/CMakeLists.txt tools/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
