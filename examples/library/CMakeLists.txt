# A project of your own that uses Warpglass's models. Either of these will do:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=/opt/warpglass
#   cmake -B build -DWARPGLASS_URL=URL -DCMAKE_BUILD_TYPE=Release
cmake_minimum_required(VERSION 3.25)
project(OneFma LANGUAGES CXX)

if(WARPGLASS_URL)
  include(FetchContent)
  FetchContent_Declare(Warpglass GIT_REPOSITORY ${WARPGLASS_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Warpglass)
else()
  find_package(Warpglass REQUIRED)
endif()

add_executable(one_fma one_fma.cpp)
target_link_libraries(one_fma PRIVATE warpglass::models)
