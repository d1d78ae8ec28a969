#include "tb/golden/host_fpu.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#ifdef __FMA__
#include <xmmintrin.h>
#endif

namespace warpglass::golden {
namespace {

// The simulated program shares the FPU, and may have told it to round otherwise, flush or trap.
bool host_is_ieee() {
#ifdef __FMA__
  constexpr unsigned kFlags = 0x3f, kDefaultControls = 0x1f80;
  return (_mm_getcsr() & ~kFlags) == kDefaultControls;
#else
  return false;
#endif
}

template <typename Float, typename Word>
struct HostLanes {
  using Row = std::array<Float, isa::kWarpSize>;

  static Row source(const isa::RowPair& rows, bool absolute, bool negate) {
    constexpr Word kSign = std::bit_cast<Word>(Float{-0.0});
    const Word keep = absolute ? ~kSign : ~Word{0}, flip = negate ? kSign : 0;
    Row row;
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      row[lane] = std::bit_cast<Float>((Word(isa::pair_at(rows.data(), lane)) & keep) ^ flip);
    }
    return row;
  }

  static Row all(Float value) {
    Row row;
    row.fill(value);
    return row;
  }

  // NaNs are left, since NVIDIA's differ from the host's.
  static isa::LaneMask multiply_add(const Row& a, const Row& b, const Row& c, isa::LaneMask active,
                                    isa::Results& out) {
    isa::LaneMask nans = 0;
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      const Float d = std::fma(a[lane], b[lane], c[lane]);
      const std::uint64_t bits = std::bit_cast<Word>(d);
      const std::uint32_t write = 0 - (active >> lane & 1);
      out.d[0][lane] ^= (out.d[0][lane] ^ std::uint32_t(bits)) & write;
      out.d[1][lane] ^= (out.d[1][lane] ^ std::uint32_t(bits >> 32)) & write;
      nans |= isa::LaneMask{std::isnan(d)} << lane;
    }
    return nans & active;
  }

  static isa::LaneMask evaluate(isa::Operation operation, isa::LaneMask active,
                                const isa::Operands& in, isa::Results& out) {
    const isa::Modifiers mods = operation.mods;
    const Row a = source(in.sources[0], mods.abs_a, mods.neg_a);
    const Row b = source(in.sources[1], mods.abs_b, mods.neg_b);
    switch (operation.opcode) {
      case isa::Opcode::FADD:
      case isa::Opcode::DADD: return multiply_add(a, all(1), b, active, out);
      case isa::Opcode::FMUL:  // adding -0 keeps the sign of a zero
      case isa::Opcode::DMUL: return multiply_add(a, b, all(-0.0), active, out);
      default: return multiply_add(a, b, source(in.sources[2], false, mods.neg_c), active, out);
    }
  }
};

}  // namespace

isa::LaneMask evaluate_on_host(isa::Operation operation, isa::LaneMask active,
                               const isa::Operands& in, isa::Results& out) {
  const isa::Modifiers mods = operation.mods;
  if (mods.round != isa::Round::kNearest || mods.ftz || mods.sat || !host_is_ieee()) return active;
  switch (operation.opcode) {
    case isa::Opcode::FADD:
    case isa::Opcode::FMUL:
    case isa::Opcode::FFMA:
      return HostLanes<float, std::uint32_t>::evaluate(operation, active, in, out);
    case isa::Opcode::DADD:
    case isa::Opcode::DMUL:
    case isa::Opcode::DFMA:
      return HostLanes<double, std::uint64_t>::evaluate(operation, active, in, out);
    default: return active;
  }
}

}  // namespace warpglass::golden
