# A script: fails if one of the SOURCES includes a file of the project's from a floor that is not
# among the ALLOWED.
set(directive "^[ \t]*#[ \t]*include[ \t]*[\"<](\\.\\.?/)*")
list(JOIN ALLOWED "|" alternatives)
list(JOIN ALLOWED ", " names)
foreach(source IN LISTS SOURCES)
  file(STRINGS ${source} includes REGEX "${directive}(base|tb|sc_models|sw|tools|tests|examples)/")
  list(FILTER includes EXCLUDE REGEX "${directive}(${alternatives})/")
  foreach(include IN LISTS includes)
    message(SEND_ERROR " ${source}: ${include}: this floor may use only ${names}")
  endforeach()
endforeach()
