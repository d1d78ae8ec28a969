# A script: fails if a file under FLOOR includes one of the project's that ALLOWED does not match.
file(GLOB_RECURSE sources ${FLOOR}/*.h ${FLOOR}/*.cpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes REGEX "^#include [\"<](\\.\\./)*(base|tb|sc_models|sw|tools|tests)/")
  list(FILTER includes EXCLUDE REGEX "[\"<](${ALLOWED})/")
  foreach(include IN LISTS includes)
    message(SEND_ERROR "${source}: ${include}: this floor may use only ${ALLOWED}")
  endforeach()
endforeach()
