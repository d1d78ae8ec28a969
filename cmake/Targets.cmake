# How a folder becomes a target.

# Gives TARGET the project's include root and warnings.
function(warpglass_compile_options target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         -fno-semantic-interposition $<$<BOOL:${WARPGLASS_WERROR}>:-Werror>)
endfunction()

# warpglass_library(NAME [DEPENDENCY...]): the static library warpglass::NAME, from every .cpp file
# in the current folder.
function(warpglass_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(warpglass_${name} STATIC ${sources})
  add_library(warpglass::${name} ALIAS warpglass_${name})
  warpglass_compile_options(warpglass_${name})
  target_link_libraries(warpglass_${name} PUBLIC ${ARGN})
endfunction()

# Makes SOURCE, a folder that the product reads when it runs, appear as share/warpglass/NAME.
function(warpglass_share source name)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  file(MAKE_DIRECTORY ${WARPGLASS_SHARE_DIR})
  file(CREATE_LINK ${source} ${WARPGLASS_SHARE_DIR}/${name} SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION share/warpglass/${name})
endfunction()
