// The FP32, FP64 and packed FP16 instructions.
#include <stdexcept>

#include "tb/golden/datapaths.h"
#include "tb/golden/float_arithmetic.h"
#include "tb/golden/host_fpu.h"
#include "tb/golden/predicates.h"

namespace warpglass::golden {
namespace {

using isa::Opcode;

// One instruction of format F, over a warp.
template <FloatFormat F>
class FloatInstruction {
 public:
  FloatInstruction(isa::Modifiers mods, isa::LaneMask active, const isa::Operands& in)
      : mods_(mods),
        active_(active),
        in_(in),
        plain_(!(mods.ftz || mods.abs_a || mods.abs_b || mods.neg_a || mods.neg_b || mods.neg_c)) {}

  // Inlining the arithmetic into each lane loop makes it a good deal faster.
  [[gnu::flatten]] void evaluate(Opcode opcode, isa::Results& out) const {
    using Math = FloatArithmetic<F>;
    const Rounding rounding{mods_.round, mods_.ftz != 0};
    switch (opcode) {
      case Opcode::HADD2:
      case Opcode::FADD:
      case Opcode::DADD:
        return fill(out, [&](Place at) { return Math::add(a(at), b(at), rounding); });
      case Opcode::HMUL2:
      case Opcode::FMUL:
      case Opcode::DMUL:
        return fill(out, [&](Place at) { return Math::multiply(a(at), b(at), rounding); });
      case Opcode::HFMA2:
      case Opcode::FFMA:
      case Opcode::DFMA:
        return fill(
            out, [&](Place at) { return Math::fused_multiply_add(a(at), b(at), c(at), rounding); });
      case Opcode::FMAD:
        return fill(out, [&](Place at) {
          return Math::truncated_multiply_add(F.flush(a(at)), F.flush(b(at)), F.flush(c(at)));
        });
      case Opcode::HMIN2:
      case Opcode::FMIN:
      case Opcode::DMIN: return fill(out, [&](Place at) { return Math::min(a(at), b(at)); });
      case Opcode::HMAX2:
      case Opcode::FMAX:
      case Opcode::DMAX: return fill(out, [&](Place at) { return Math::max(a(at), b(at)); });
      case Opcode::HSETP2:
      case Opcode::FSETP:
      case Opcode::DSETP:
        out.p = combine(mods_.combine, relations().satisfying(mods_.compare), in_.p);
        return;
      default: throw std::invalid_argument("not a floating-point opcode");
    }
  }

 private:
  struct Place {
    unsigned lane;
    unsigned half = 0;  // of a register that holds two FP16 values
  };

  Bits source(unsigned index, Place at, bool absolute, bool negate) const {
    const isa::RowPair& rows = in_.sources[index];
    Bits x = F == kFp64 ? isa::pair_at(rows.data(), at.lane) : rows[0][at.lane];
    if (F == kFp16) x = x >> 16 * at.half & 0xffff;
    if (plain_) return x;
    if (mods_.ftz) x = F.flush(x);
    if (F.is_nan(x)) return x;
    return (absolute ? F.magnitude(x) : x) ^ F.zero(negate);
  }
  Bits a(Place at) const { return source(0, at, mods_.abs_a, mods_.neg_a); }
  Bits b(Place at) const { return source(1, at, mods_.abs_b, mods_.neg_b); }
  Bits c(Place at) const { return source(2, at, false, mods_.neg_c); }

  template <typename Function>
  void fill(isa::Results& out, Function function) const {
    for (const unsigned lane : isa::each_bit(active_)) {
      Bits d = 0;
      for (unsigned half = 0; half < (F == kFp16 ? 2 : 1); ++half) {
        const Bits result = function(Place{lane, half});
        d |= (mods_.sat ? F.saturate(result) : result) << 16 * half;
      }
      isa::set_pair_at(out.d.data(), lane, d);
    }
  }

  Relations relations() const {
    Relations lanes;
    for (const unsigned lane : isa::each_bit(active_)) {
      const Place at{lane, mods_.mode_as<isa::HalfMode>() == isa::HalfMode::kHigh};
      const isa::Compare relation = FloatArithmetic<F>::relation(a(at), b(at));
      lanes.less |= isa::LaneMask{relation == isa::Compare::kLt} << lane;
      lanes.equal |= isa::LaneMask{relation == isa::Compare::kEq} << lane;
      lanes.greater |= isa::LaneMask{relation == isa::Compare::kGt} << lane;
      lanes.unordered |= isa::LaneMask{relation == isa::Compare::kNan} << lane;
    }
    return lanes;
  }

  isa::Modifiers mods_;
  isa::LaneMask active_;
  const isa::Operands& in_;
  bool plain_;  // no source is modified
};

}  // namespace

void evaluate_float(isa::Operation operation, isa::LaneMask active, const isa::Operands& in,
                    isa::Results& out) {
  active = evaluate_on_host(operation, active, in, out);
  const auto [opcode, mods] = operation;
  switch (isa::info(opcode).unit()) {
    case isa::Unit::kFp16: return FloatInstruction<kFp16>(mods, active, in).evaluate(opcode, out);
    case isa::Unit::kFp64: return FloatInstruction<kFp64>(mods, active, in).evaluate(opcode, out);
    case isa::Unit::kFp32: return FloatInstruction<kFp32>(mods, active, in).evaluate(opcode, out);
    case isa::Unit::kInt32:
    case isa::Unit::kConvert:
    case isa::Unit::kSfu:
    case isa::Unit::kTensor:
    case isa::Unit::kNone: break;
  }
  throw std::invalid_argument("not a floating-point opcode");
}

}  // namespace warpglass::golden
