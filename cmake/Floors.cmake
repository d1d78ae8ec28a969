# warpglass_floor(FLOOR FOLDER...): adds the floor's folders, on top of the floors so far. The build
# stops if one of its files includes a header of a floor that comes later.
function(warpglass_floor floor)
  set(WARPGLASS_FLOORS ${WARPGLASS_FLOORS} ${floor})
  set(WARPGLASS_FLOORS ${WARPGLASS_FLOORS} PARENT_SCOPE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${floor}/*.h ${floor}/*.cpp)
  set(stamp ${PROJECT_BINARY_DIR}/${floor}.checked)
  list(JOIN WARPGLASS_FLOORS "|" allowed)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${sources} COMMENT "Checking what ${floor}/ includes"
    COMMAND ${CMAKE_COMMAND} -DFLOOR=${PROJECT_SOURCE_DIR}/${floor} -DALLOWED=${allowed}
            -P ${PROJECT_SOURCE_DIR}/cmake/CheckFloor.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp} VERBATIM)
  add_custom_target(${floor}_floor ALL DEPENDS ${stamp})
  foreach(folder IN LISTS ARGN)
    add_subdirectory(${floor}/${folder})
  endforeach()
endfunction()
