// What each instruction of shader assembly means, one component at a time.
#include <cfloat>

#include "base/support/errors.h"
#include "sw/shader/registers.h"
#include "sw/shader/texturing.h"

namespace warpglass::shader {
namespace {

constexpr float kGreatestExponent = 127.9961F;  // of `lit`

// One arithmetic instruction. A source's component is read only if a result needs it, so that an
// unwritten one is an error only then.
class Arithmetic {
 public:
  Arithmetic(const Instruction& instruction, Registers& registers, Emitter& out)
      : in_(instruction), registers_(registers), out_(out) {}

  // Empty for a component that the instruction does not write.
  Value result(unsigned i) {
    const auto a = [&] { return source(0, i); };
    const auto b = [&] { return source(1, i); };
    const auto c = [&] { return source(2, i); };
    switch (in_.op) {
      case Op::mov: return a();
      case Op::add: return out_.add(a(), b());
      case Op::sub: return out_.subtract(a(), b());
      case Op::mul: return out_.multiply(a(), b());
      case Op::mad: return out_.multiply_add(a(), b(), c());
      case Op::lrp: return out_.multiply_add(a(), out_.subtract(b(), c()), c());
      case Op::min: return out_.minimum(a(), b());
      case Op::max: return out_.maximum(a(), b());
      case Op::abs: return out_.absolute(a());
      case Op::frc: return fraction(a());
      case Op::slt: return out_.select(out_.compare("lt", a(), b()), one_, zero_);
      case Op::sge: return out_.select(out_.compare("ge", a(), b()), one_, zero_);
      case Op::cnd: return out_.select(out_.compare("gt", a(), literal(0.5F)), b(), c());
      case Op::cmp: return out_.select(out_.compare("ge", a(), zero_), b(), c());
      case Op::dp2add: return out_.add(dot(0, 1, 2), scalar(2));
      case Op::dp3: return dot(0, 1, 3);
      case Op::dp4: return dot(0, 1, 4);
      case Op::m4x4: return dot(0, 1, 4, i);
      case Op::m4x3: return i < 3 ? dot(0, 1, 4, i) : "";
      case Op::m3x4: return dot(0, 1, 3, i);
      case Op::m3x3: return i < 3 ? dot(0, 1, 3, i) : "";
      case Op::m3x2: return i < 2 ? dot(0, 1, 3, i) : "";
      case Op::crs: return i < 3 ? cross((i + 1) % 3, (i + 2) % 3) : "";
      case Op::nrm: return out_.multiply(a(), reciprocal_root(dot(0, 0, 3)));
      case Op::dst: return i == 0 ? one_ : i == 1 ? out_.multiply(a(), b()) : i == 2 ? a() : b();
      case Op::lit: return i == 1 ? out_.maximum(source(0, 0), zero_) : i == 2 ? highlight() : one_;
      case Op::rcp: return reciprocal(scalar(0));
      case Op::rsq: return reciprocal_root(out_.absolute(scalar(0)));
      case Op::exp: return out_.sfu("ex2", scalar(0));
      case Op::log: return log(scalar(0));
      case Op::pow: return power(scalar(0), scalar(1));
      case Op::sincos: return i < 2 ? out_.sfu(i == 0 ? "cos" : "sin", scalar(0)) : "";
      case Op::expp: return i < 3 ? exponential_part(i) : one_;
      case Op::logp: return i < 3 ? logarithm_part(i) : one_;
      default: return "";
    }
  }

 private:
  Value source(unsigned index, unsigned component, int row = 0) {
    return registers_.read(in_.sources[index], component, row);
  }
  Value scalar(unsigned index) { return source(index, 3); }

  Value dot(unsigned first, unsigned second, unsigned length, int row = 0) {
    std::vector<Value> a, b;
    for (unsigned i = 0; i < length; ++i) {
      a.push_back(source(first, i));
      b.push_back(source(second, i, row));
    }
    return out_.dot(a, b);
  }

  Value cross(unsigned j, unsigned k) {
    const Value product = out_.multiply(source(0, k), source(1, j));
    return out_.multiply_add(source(0, j), source(1, k), out_.negate(product));
  }

  // Rounded down, or a tiny negative number would give 1.
  Value fraction(const Value& x) { return out_.op("sub.rz.ftz.f32", {x, out_.floor(x)}); }

  // At 0, these three give the largest float in place of an infinity.
  Value reciprocal(const Value& x) {
    return out_.select(out_.compare("eq", x, zero_), literal(FLT_MAX), out_.sfu("rcp", x));
  }
  Value reciprocal_root(const Value& x) {
    return out_.finite(out_.minimum(out_.sfu("rsqrt", x), literal(FLT_MAX)));
  }
  Value log(const Value& x) {
    return out_.maximum(out_.sfu("lg2", out_.absolute(x)), literal(-FLT_MAX));
  }

  Value power(const Value& base, const Value& exponent) {
    return out_.sfu("ex2", out_.multiply(log(base), exponent));
  }

  Value highlight() {
    const Value cosine = source(0, 1);
    const Value exponent = out_.clamp(source(0, 3), kGreatestExponent);
    const Value value = out_.sfu("ex2", out_.multiply(out_.sfu("lg2", cosine), exponent));
    const Value is_lit = out_.compare("gt", out_.minimum(source(0, 0), cosine), zero_);
    return out_.select(is_lit, value, zero_);
  }

  Value exponential_part(unsigned i) {
    const Value x = scalar(0);
    return i == 1 ? fraction(x) : out_.sfu("ex2", i == 0 ? out_.floor(x) : x);
  }

  Value logarithm_part(unsigned i) {
    const Value x = out_.absolute(scalar(0));
    if (i == 2) return log(x);
    const Value bits = out_.op("mov.b32", {x});
    if (i == 1) return out_.op("or.b32", {out_.op("and.b32", {bits, "0x7fffff"}), "0x3f800000"});
    const Value exponent = out_.op("sub.s32", {out_.op("shr.u32", {bits, "23"}), "127"});
    return out_.select(out_.compare("eq", x, zero_), literal(-FLT_MAX),
                       out_.op("cvt.rn.f32.s32", {exponent}));
  }

  const Instruction& in_;
  Registers& registers_;
  Emitter& out_;
  const Value zero_ = literal(0), one_ = literal(1);
};

// oFog, oPts, oDepth and a0 hold one number.
unsigned mask_of(const Destination& to) {
  const bool is_scalar = to.file == File::kAddress || to.file == File::kFog ||
                         to.file == File::kPointSize || to.file == File::kDepth;
  if (is_scalar && to.mask != 1 && to.mask != 0xf) throw InputError("{} has only x", name_of(to));
  return is_scalar ? 1 : to.mask;
}

Vector evaluate(const Instruction& in, Version version, Registers& registers, Emitter& out) {
  Arithmetic arithmetic(in, registers, out);
  Vector results;
  for (unsigned i = 0; i < 4; ++i) {
    if ((mask_of(in.destination) >> i & 1) == 0) continue;
    Value& value = results[i] = arithmetic.result(i);
    if (value.empty()) continue;
    if (in.scale != 1) value = out.multiply(value, literal(in.scale));
    if (in.saturate) {
      value = out.saturate(value);
    } else if (version == Version::kPs11) {
      value = out.clamp(value, 1);
    }
  }
  return results;
}

}  // namespace

Program translate(const Assembly& assembly, const Bindings& bindings) {
  // The generated shaders multiply no infinity by 0, and need not pay for the chance.
  Emitter out(assembly.origin == Origin::kUser);
  Registers registers(assembly, bindings, out);
  Texturing texturing(assembly.version, registers, out);
  std::vector<std::pair<Destination, Vector>> pending;
  const auto write_results = [&] {
    for (const auto& [to, values] : pending) {
      for (unsigned i = 0; i < 4; ++i) {
        if ((to.mask >> i & 1) != 0 && !values[i].empty()) registers.write(to, i, values[i]);
      }
    }
    pending.clear();
  };

  unsigned line = 1;
  try {
    for (const Instruction& in : assembly.code) {
      if (!in.paired) write_results();
      out.set_line(line = in.line);
      pending.emplace_back(in.destination, kOps[int(in.op)].is_texture()
                                               ? texturing.evaluate(in)
                                               : evaluate(in, assembly.version, registers, out));
    }
    write_results();
    texturing.finish();
    return registers.finish();
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", assembly.file, line, error.what());
  }
}

}  // namespace warpglass::shader
