// An instruction as the dispatch unit's pins carry it. rtl/dispatch/dispatch_pkg.sv has the types.
#pragma once

#include <cstdint>

#include "base/isa/issue.h"

namespace warpglass::units::dispatch_pins {

inline constexpr unsigned kOperandBits = 12, kWritesBits = 20, kFootprintBits = 64;
inline constexpr unsigned kDemandBits = 17;

constexpr std::uint32_t operand(isa::Footprint::Range range) {
  return range.first << 4 | ((1U << range.count) - 1);
}

constexpr std::uint32_t writes(const isa::Footprint& instruction) {
  return instruction.predicates_written << kOperandBits | operand(instruction.write);
}

constexpr std::uint64_t footprint(const isa::Footprint& instruction) {
  std::uint64_t bits = instruction.predicates_read << kWritesBits | writes(instruction);
  bits = bits << kOperandBits | operand(instruction.reads[2]);
  bits = bits << kOperandBits | operand(instruction.reads[1]);
  return bits << kOperandBits | operand(instruction.reads[0]);
}

constexpr std::uint32_t demand(const isa::Offer& offer) {
  return std::uint32_t{offer.exclusive} << 16 | offer.hold << 8 | offer.ports;
}

}  // namespace warpglass::units::dispatch_pins
