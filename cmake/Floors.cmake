# warpglass_floor(FLOOR FOLDER...): adds the floor's folders, on top of the floors so far. None of
# their targets builds while a file of the floor includes a header of one that comes later.
function(warpglass_floor floor)
  set(WARPGLASS_FLOORS ${WARPGLASS_FLOORS} ${floor})
  set(WARPGLASS_FLOORS ${WARPGLASS_FLOORS} PARENT_SCOPE)
  set(patterns *.h *.cpp *.cu *.def *.in)
  list(TRANSFORM patterns PREPEND ${floor}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckFloor.cmake)
  set(stamp ${PROJECT_BINARY_DIR}/${floor}.checked)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${script} ${sources}
    COMMAND ${CMAKE_COMMAND} "-DALLOWED=${WARPGLASS_FLOORS}" "-DSOURCES=${sources}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    COMMENT "Checking what ${floor}/ includes" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  add_custom_target(${floor}_floor DEPENDS ${stamp})

  foreach(folder IN LISTS ARGN)
    add_subdirectory(${floor}/${folder})
    get_directory_property(targets DIRECTORY ${floor}/${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      add_dependencies(${target} ${floor}_floor)
    endforeach()
  endforeach()
endfunction()
