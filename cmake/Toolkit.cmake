# A folder in the shape of NVIDIA's toolkit, for makefiles and CMake projects that take its path.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/cuda/bin)
file(CREATE_LINK ../../bin/warpglass ${PROJECT_BINARY_DIR}/cuda/bin/nvcc SYMBOLIC)
file(CREATE_LINK ../share/warpglass/include ${PROJECT_BINARY_DIR}/cuda/include SYMBOLIC)
file(CREATE_LINK ../lib ${PROJECT_BINARY_DIR}/cuda/lib64 SYMBOLIC)

# Builds often name these needlessly. They are empty, so the linker says what is really missing.
foreach(name cudadevrt cuda nvToolsExt cublas cublasLt cudnn cufft curand cusolver cusparse nvrtc)
  foreach(folder . stubs)
    file(CONFIGURE OUTPUT ${WARPGLASS_LIB_DIR}/${folder}/lib${name}.a CONTENT "!<arch>\n")
  endforeach()
endforeach()

# CMake links with the host's compiler, and records no path to the runtime, which it takes to be
# static. These scripts lead the linker to a copy that has no SONAME, so it records the copy's path.
function(runtime_script file folder)
  file(CONFIGURE OUTPUT ${WARPGLASS_LIB_DIR}/${file}
       CONTENT "INPUT(AS_NEEDED(${folder}libcudart.so.13.by-path))\n")
endfunction()
runtime_script(libcudart_static.a "")
runtime_script(stubs/libcudart_static.a ../)
runtime_script(stubs/libcudart.so ../)
