// Gives an API function its second name, by which stream 0 is the calling thread's own.
#pragma once

#include <utility>

#include "sw/cudart/streams.h"

namespace warpglass::cudart {

template <auto kFunction, typename... Arguments>
cudaError_t call_per_thread(Arguments... arguments) {
  const bool before = std::exchange(Streams::default_is_per_thread, true);
  const cudaError_t error = kFunction(arguments...);
  Streams::default_is_per_thread = before;
  return error;
}

}  // namespace warpglass::cudart

// An indirect function needs no list of its parameters: the loader asks for its address.
#define WARPGLASS_PER_THREAD(name, suffix)                                              \
  extern "C" {                                                                          \
  decltype(name)* resolve_##name() { return warpglass::cudart::call_per_thread<name>; } \
  [[gnu::ifunc("resolve_" #name)]] decltype(name) name##_##suffix;                      \
  }
