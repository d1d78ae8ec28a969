# `cmake --install` and `cpack`. The product finds its files from its own place, so it can be moved.
install(DIRECTORY ${WARPGLASS_BIN_DIR}/ DESTINATION bin USE_SOURCE_PERMISSIONS
        FILES_MATCHING PATTERN warpglass)
install(DIRECTORY ${WARPGLASS_LIB_DIR}/ DESTINATION lib)
install(FILES ${WARPGLASS_SHARE_DIR}/math_flushed.bc ${WARPGLASS_SHARE_DIR}/math_kept.bc
        DESTINATION share/warpglass)
install(DIRECTORY ${PROJECT_BINARY_DIR}/cuda DESTINATION .)
install(DIRECTORY examples docs DESTINATION share/warpglass USE_SOURCE_PERMISSIONS
        PATTERN solution EXCLUDE)
install(FILES README.md CONTRIBUTING.md LICENSE warpglass.core DESTINATION share/warpglass)

foreach(name benches chip fst golden graphics isa loader lockstep memory models monitor pins policies schedule
        ptx sass simt sm support trace units waves)
  set_target_properties(warpglass_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS warpglass_${name} EXPORT WarpglassTargets ARCHIVE DESTINATION lib/warpglass)
endforeach()
install(EXPORT WarpglassTargets NAMESPACE warpglass:: DESTINATION lib/cmake/Warpglass)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(WarpglassConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/WarpglassConfig.cmake cmake/SystemC.cmake
              ${PROJECT_BINARY_DIR}/WarpglassConfigVersion.cmake DESTINATION lib/cmake/Warpglass)

# Under /opt, since its libcudart must not stand in for NVIDIA's in other programs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/warpglass)
set(CPACK_PACKAGE_CONTACT "Warpglass maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "An NVIDIA-style GPU that you can read, change and verify")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${WARPGLASS_LIB_DIR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, g++, verilator")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "gtkwave, jq, make, opensta, qflow-tech-osu018, nextpnr-ice40, berkeley-abc, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libsystemc-dev, libtomlplusplus-dev, zlib1g-dev")
include(CPack)
