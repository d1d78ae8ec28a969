pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
find_program(WARPGLASS_CLANG NAMES clang++-19 clang++ REQUIRED)
find_file(WARPGLASS_LIBCLC nvptx64--nvidiacl.bc PATH_SUFFIXES lib/clc share/clc
          PATHS /usr /usr/local REQUIRED)
warpglass_share(include include)

# How clang compiles CUDA without any of NVIDIA's files. The path keeps it from finding a toolkit.
set(WARPGLASS_CUDA_FLAGS -xcuda -nocudainc -nocudalib --cuda-path=/nonexistent -D__CUDACC__
    --cuda-gpu-arch=sm_70 --cuda-feature=+ptx70 -Xclang -target-sdk-version=11.0
    -ffp-contract=fast-honor-pragmas CACHE INTERNAL "")

# clang links bitcode only into code that treats FP32 subnormals in the same way.
foreach(subnormals flushed kept)
  set(bitcode ${WARPGLASS_SHARE_DIR}/math_${subnormals}.bc)
  list(APPEND math_libraries ${bitcode})
  add_custom_command(OUTPUT ${bitcode}
    COMMAND ${WARPGLASS_CLANG} ${WARPGLASS_CUDA_FLAGS} --cuda-device-only -O3 -emit-llvm -c
            -f$<$<STREQUAL:${subnormals},kept>:no->gpu-flush-denormals-to-zero
            -I ${CMAKE_CURRENT_SOURCE_DIR}/include -Wno-linker-warnings
            -Xclang -mlink-builtin-bitcode -Xclang ${WARPGLASS_LIBCLC}
            ${CMAKE_CURRENT_SOURCE_DIR}/math/library.cu -o ${bitcode}
    DEPENDS math/library.cu math/fast_float.h math/special.h include/warpglass/math_library.def
            math/xorshift.h include/warpglass/generators.h
            ${WARPGLASS_LIBCLC} VERBATIM)
endforeach()

# The command links these two as well.
add_library(warpglass_printf STATIC device_printf.cpp)
warpglass_compile_options(warpglass_printf)
target_link_libraries(warpglass_printf PUBLIC warpglass::simt)
add_library(warpglass_handover STATIC handover.cpp)
warpglass_compile_options(warpglass_handover)
target_link_libraries(warpglass_handover PUBLIC warpglass::report)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(device_printf|handover).cpp$")
add_library(cudart_common OBJECT ${sources} ${math_libraries})
warpglass_compile_options(cudart_common)
target_link_libraries(cudart_common PUBLIC warpglass_handover warpglass_printf warpglass::mps
                      warpglass::ptx PkgConfig::zstd PkgConfig::lz4)

function(add_cudart target version)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports${version}.map)
  configure_file(exports.map.in ${exports})
  add_library(${target} SHARED versions/cuda${version}.cpp)
  warpglass_compile_options(${target})
  target_link_libraries(${target} PRIVATE cudart_common)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports}
                      LINKER:--wrap=__cxa_atexit LINKER:--no-undefined LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPGLASS_LIB_DIR}
                        LINK_DEPENDS ${exports} ${ARGN})
endfunction()
add_cudart(cudart 13 SOVERSION 13)
add_cudart(cudart12 12 OUTPUT_NAME cudart SUFFIX .so.12)  # for programs built by nvcc 12
# See cmake/Toolkit.cmake.
add_cudart(cudart_by_path 13 OUTPUT_NAME cudart SUFFIX .so.13.by-path NO_SONAME ON)
add_dependencies(cudart cudart12 cudart_by_path)
