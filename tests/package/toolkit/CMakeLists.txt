# A project for NVIDIA's toolkit, which knows nothing of Warpglass.
cmake_minimum_required(VERSION 3.18)
project(toolkit LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(CMAKE_CUDA_STANDARD 17)

add_library(twice STATIC twice.cu)  # only device code needs it
add_library(kernel OBJECT kernel.cu)
add_library(launch SHARED $<TARGET_OBJECTS:kernel>)
target_link_libraries(launch PRIVATE twice)

add_executable(only_cuda main.cu $<TARGET_OBJECTS:kernel>)
target_link_libraries(only_cuda PRIVATE twice)

add_executable(mixed main.cpp)
target_link_libraries(mixed PRIVATE launch CUDA::cudart CUDA::curand)
