// How the inside of the runtime fails a call.
#pragma once

#include <cstdio>
#include <string>

#include "sw/cudart/include/cuda_runtime_api.h"

namespace warpglass::cudart {

// Thrown, and returned to the program by the API function that catches it.
struct Failure {
  cudaError_t code;
  bool was_explained = false;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw Failure{code};
}

// Where an API function puts its result.
template <typename T>
T& output(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// On standard error, after whatever the program has printed so far.
inline void tell_user(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "warpglass: %s\n", message.c_str());
}

// Programs often ignore an error, so one that would leave them with wrong data is also explained.
[[noreturn]] inline void refuse(const std::string& what, const std::string& why,
                                cudaError_t code = cudaErrorInvalidValue) {
  tell_user("warning: " + what + " was refused: " + why);
  throw Failure{code, true};
}

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

}  // namespace warpglass::cudart
