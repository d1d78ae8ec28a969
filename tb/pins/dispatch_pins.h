// An instruction as the dispatch unit's pins carry it. rtl/dispatch/dispatch_pkg.sv has the types.
#pragma once

#include <bit>
#include <cstdint>

#include "base/isa/issue.h"

namespace warpglass::units::dispatch_pins {

inline constexpr unsigned kSlotBits = 6, kTagBits = 6, kOperandBits = 10, kPredicates = 7;

// An instruction_t, in two parts from its lowest bit up.
inline constexpr unsigned kRegistersBits = 50, kDemandBits = 19;
inline constexpr unsigned kInstructionBits = kRegistersBits + kDemandBits;

constexpr std::uint32_t operand(isa::Footprint::Range range) {
  return range.first / 4 << 4 | ((1U << range.count) - 1) << range.first % 4;
}

// The result, the predicates that are read, and the sources.
constexpr std::uint64_t registers(const isa::Footprint& footprint) {
  std::uint64_t bits = std::countr_zero(footprint.predicates_written | 1U << kPredicates);
  bits = bits << kOperandBits | operand(footprint.write);
  bits = bits << kPredicates | footprint.predicates_read;
  bits = bits << kOperandBits | operand(footprint.reads[2]);
  bits = bits << kOperandBits | operand(footprint.reads[1]);
  return bits << kOperandBits | operand(footprint.reads[0]);
}

// With the two flags above it.
constexpr std::uint32_t demand(const isa::Predecoded& instruction) {
  return std::uint32_t{instruction.is_load} << 18 | std::uint32_t{instruction.reads_late} << 17 |
         std::uint32_t{instruction.exclusive} << 16 | instruction.hold << 8 | instruction.ports;
}

}  // namespace warpglass::units::dispatch_pins
