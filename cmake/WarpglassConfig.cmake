# find_package(Warpglass) gives the target warpglass::models.
include(CMakeFindDependencyMacro)
foreach(package fmt PkgConfig Threads tomlplusplus ZLIB)
  find_dependency(${package})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/SystemC.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/WarpglassTargets.cmake)
