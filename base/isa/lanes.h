// Values across the 32 lanes of a warp.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpglass::isa {

inline constexpr unsigned kWarpSize = 32;

// One bit a lane.
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask mask, unsigned lane) { return (mask >> lane & 1) != 0; }
constexpr LaneMask first_lanes(unsigned count) { return LaneMask((std::uint64_t{1} << count) - 1); }

// `for (unsigned lane : each_bit(mask))` visits the set bits, lowest first.
class each_bit {
 public:
  explicit constexpr each_bit(std::uint64_t mask) : mask_(mask) {}
  constexpr each_bit begin() const { return *this; }
  constexpr each_bit end() const { return each_bit(0); }
  constexpr unsigned operator*() const { return std::countr_zero(mask_); }
  constexpr void operator++() { mask_ &= mask_ - 1; }
  constexpr bool operator==(const each_bit&) const = default;

 private:
  std::uint64_t mask_;
};

// One 32-bit register in every lane.
using Row = std::array<std::uint32_t, kWarpSize>;

// A register pair, low words first. A 32-bit operand leaves the second row unused and undefined.
using RowPair = std::array<Row, 2>;

// A lane's 64-bit value in two consecutive rows.
inline std::uint64_t pair_at(const Row* rows, unsigned lane) {
  return std::uint64_t{rows[1][lane]} << 32 | rows[0][lane];
}
inline void set_pair_at(Row* rows, unsigned lane, std::uint64_t value) {
  rows[0][lane] = static_cast<std::uint32_t>(value);
  rows[1][lane] = static_cast<std::uint32_t>(value >> 32);
}

// What an execution unit takes and gives for one warp instruction.
struct Operands {
  alignas(64) std::array<RowPair, 3> sources;  // a, b, c
  LaneMask p;
};
struct Results {
  alignas(64) RowPair d;
  LaneMask p;
};

}  // namespace warpglass::isa
