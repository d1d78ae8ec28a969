function(package_test name script)
  add_test(NAME "package: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}
           ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties("package: ${name}" PROPERTIES LABELS package TIMEOUT 1800
                       SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

package_test("A moved, read-only installation runs, verilates, synthesizes and links" installed.sh)
package_test("A CMake project in CUDA builds with the toolkit folder" toolkit.sh)
package_test("The FuseSoC core lists all the RTL" core_file.sh)
package_test("A library that includes a later floor does not build" floors.sh
             ${CMAKE_GENERATOR} ${CMAKE_CXX_COMPILER})

# These take minutes or need daemons, so they run only with `scripts/test.sh -C Long`.
package_test("A build from a git URL runs saxpy" fetched.sh CONFIGURATIONS Long)
package_test("A sweep runs as a job array on a real Slurm" slurm.sh CONFIGURATIONS Long)
