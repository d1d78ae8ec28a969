// Random CUDA programs that run each of their functions on the host and as a kernel.
#pragma once

#include <cstdint>
#include <string>

namespace warpglass::testing {

// The program includes harness.cuh, and prints how many kernels agree with the host. It has no
// behaviour that the GPU leaves undefined, and exact results as long as products and sums are not
// fused.
std::string random_program(std::uint64_t seed, unsigned kernels);

}  // namespace warpglass::testing
