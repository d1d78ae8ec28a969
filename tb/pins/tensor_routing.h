// The wiring between a warp's fragments and a tensor core's ports. It computes nothing.
//
// An HMMA is several 4x4x4 products, numbered from 0. At a core's ports, A is row-major and B
// column-major, two FP16 values a word; C and D are row-major, one value a word.
#pragma once

#include <cstdint>

#include "base/isa/lanes.h"
#include "base/isa/operation.h"

namespace warpglass::units {

// 32-bit words of one core's share of a port.
inline constexpr unsigned kTensorFactorWords = 8;        // a_i, b_i
inline constexpr unsigned kTensorAccumulatorWords = 16;  // c_i, d_o

// One product for each of the warp's four octets, or two with an FP16 accumulator.
constexpr unsigned tensor_products(isa::Operation operation) {
  return operation.mods.type == isa::Type::kF16 ? 8 : 4;
}

// Writes the operands of product `n` to one core's words of a_i, b_i and c_i.
void gather_tensor_product(isa::Operation operation, unsigned n, const isa::Operands& in,
                           std::uint32_t* a, std::uint32_t* b, std::uint32_t* c);

// Writes one core's words of d_o to the lanes that own the result of product `n`.
void scatter_tensor_product(isa::Operation operation, unsigned n, const std::uint32_t* d,
                            isa::Results& out);

}  // namespace warpglass::units
