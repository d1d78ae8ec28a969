// The golden floating-point and conversion models against MPFR and the host's FPU, on the benches'
// corner-heavy operands. Numbers are compared as doubles, which hold every format exactly; which
// NaN comes out is the business of float_rules_test.cpp.
#define MPFR_USE_INTMAX_T
#include <fmt/core.h>
#include <mpfr.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <map>

#include "base/isa/instruction.h"
#include "tb/benches/operations.h"
#include "tb/golden/float_format.h"
#include "tb/golden/host_fpu.h"
#include "tests/tb/golden/one_lane.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using benches::Case;
using golden::FloatFormat;
using isa::Modifiers;
using isa::Type;
using enum isa::Opcode;

// ---- The oracle ----

class Real {
 public:
  explicit Real(double value, int precision = 64) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

mpfr_rnd_t direction(Modifiers mods) {
  return std::array{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU}[mode(mods.round)];
}

double decode(FloatFormat format, std::uint64_t bits) {
  const int f = format.fraction_bits, top = (1 << format.exponent_bits) - 1;
  const int field = int(bits >> f) & top;
  const double fraction = std::ldexp(double(bits & benches::ones(f)), -f);
  double value = std::ldexp((field != 0) + fraction, std::max(field, 1) - top / 2);
  if (field == top) value = fraction == 0 ? INFINITY : NAN;
  return (bits >> (f + format.exponent_bits) & 1) != 0 ? -value : value;
}

double flush(FloatFormat format, double x, bool ftz) {
  return ftz && std::abs(x) < std::ldexp(1, format.min_exponent()) ? std::copysign(0, x) : x;
}

double saturate(Modifiers mods, double x) {
  if (!mods.sat) return x;
  return x > 0 ? std::min(x, 1.0) : 0;
}

// `compute` rounds into its argument with an unbounded exponent, and returns MPFR's ternary value.
template <typename Compute>
double round_into(FloatFormat format, mpfr_rnd_t rnd, bool ftz, Compute compute) {
  Real x(0, format.fraction_bits + 1);
  const int ternary = compute(x.get());
  if (ftz && mpfr_regular_p(x.get()) && mpfr_get_exp(x.get()) <= format.min_exponent()) {
    return mpfr_signbit(x.get()) ? -0.0 : 0.0;
  }
  const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
  mpfr_set_emin(format.min_exponent() - format.fraction_bits + 1);
  mpfr_set_emax(format.bias() + 1);
  mpfr_subnormalize(x.get(), mpfr_check_range(x.get(), ternary, rnd), rnd);
  mpfr_set_emin(emin);
  mpfr_set_emax(emax);
  return mpfr_get_d(x.get(), MPFR_RNDN);
}

using Sources = std::array<double, 3>;

Sources sources(FloatFormat format, isa::Operation operation, const Case& in, unsigned half) {
  const Modifiers mods = operation.mods;
  const auto source = [&](std::uint64_t bits, bool absolute, bool negate) {
    double x =
        flush(format, decode(format, bits >> 16 * half), mods.ftz || operation.opcode == FMAD);
    if (absolute) x = std::abs(x);
    return negate ? -x : x;
  };
  return {source(in.a, mods.abs_a, mods.neg_a), source(in.b, mods.abs_b, mods.neg_b),
          source(in.c, false, mods.neg_c)};
}

double truncating_mad(const Sources& in) {
  Real a(in[0]), b(in[1]), c(in[2]), product(0, 24);
  if (in[2] == 0) {
    const auto multiply = [&](mpfr_ptr d) { return mpfr_mul(d, a.get(), b.get(), MPFR_RNDN); };
    return round_into(golden::kFp32, MPFR_RNDN, true, multiply) + in[2];
  }
  mpfr_mul(product.get(), a.get(), b.get(), MPFR_RNDZ);
  return round_into(golden::kFp32, MPFR_RNDN, true,
                    [&](mpfr_ptr d) { return mpfr_add(d, product.get(), c.get(), MPFR_RNDN); });
}

// The FP32 opcode that does the same in another format.
isa::Opcode as_fp32(isa::Opcode opcode) { return isa::Opcode(mode(FADD) | (mode(opcode) & 7)); }

double arithmetic(FloatFormat format, isa::Operation operation, const Sources& in) {
  if (operation.opcode == FMAD) return truncating_mad(in);
  const mpfr_rnd_t rnd = direction(operation.mods);
  Real a(in[0]), b(in[1]), c(in[2]);
  return round_into(format, rnd, operation.mods.ftz, [&](mpfr_ptr d) {
    switch (as_fp32(operation.opcode)) {
      case FADD: return mpfr_add(d, a.get(), b.get(), rnd);
      case FMUL: return mpfr_mul(d, a.get(), b.get(), rnd);
      case FMIN: return mpfr_min(d, a.get(), b.get(), rnd);
      case FMAX: return mpfr_max(d, a.get(), b.get(), rnd);
      default: return mpfr_fma(d, a.get(), b.get(), c.get(), rnd);
    }
  });
}

bool comparison(Modifiers mods, double a, double b, bool p) {
  const std::array<bool, 16> outcomes = {false,
                                         a < b,
                                         a == b,
                                         a <= b,
                                         a > b,
                                         a < b || a > b,
                                         a >= b,
                                         !std::isunordered(a, b),
                                         std::isunordered(a, b),
                                         !(a >= b),
                                         !(a < b || a > b),
                                         !(a > b),
                                         !(a <= b),
                                         a != b,
                                         !(a < b),
                                         true};
  const bool outcome = outcomes[mode(mods.compare)];
  return std::array{outcome && p, outcome || p, outcome != p}[mode(mods.combine)];
}

// The source of a conversion, after .ftz.
void read_source(Modifiers mods, std::uint64_t a, mpfr_ptr x) {
  if (is_float(mods.from)) {
    const FloatFormat from = golden::format_of(mods.from);
    const bool ftz = mods.ftz && mods.from == Type::kF32 && mods.type != Type::kF16;
    mpfr_set_d(x, flush(from, decode(from, a), ftz), MPFR_RNDN);
    return;
  }
  const std::uint64_t value = benches::extended(a, 8 * bytes_of(mods.from), is_signed(mods.from));
  if (is_signed(mods.from)) {
    mpfr_set_sj(x, std::int64_t(value), MPFR_RNDN);
  } else {
    mpfr_set_uj(x, value, MPFR_RNDN);
  }
}

std::uint64_t clamped_integer(Type type, mpfr_ptr whole) {
  const unsigned width = 8 * bytes_of(type);
  if (!is_signed(type))
    return std::min<std::uint64_t>(mpfr_get_uj(whole, MPFR_RNDZ), benches::ones(width));
  const auto greatest = std::int64_t(benches::ones(width - 1));
  return std::clamp<std::int64_t>(mpfr_get_sj(whole, MPFR_RNDZ), -greatest - 1, greatest);
}

template <typename Float>
double host_arithmetic(isa::Operation operation, const Sources& in) {
  std::fesetround(
      std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[mode(operation.mods.round)]);
  const volatile Float a = in[0], b = in[1], c = in[2];
  const isa::Opcode opcode = as_fp32(operation.opcode);
  volatile Float d = std::fma(Float{a}, Float{b}, Float{c});
  if (opcode == FADD) d = a + b;
  if (opcode == FMUL) d = a * b;
  std::fesetround(FE_TONEAREST);
  return d;
}

// ---- The campaigns ----

bool same(double x, double y) {
  return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
}

// Draws each opcode of the unit as often as the others. `agrees` judges one case.
template <typename Agrees>
void campaign(isa::Unit unit, const benches::UnitBench& bench, unsigned cases_an_opcode,
              Agrees agrees) {
  std::map<isa::Opcode, std::vector<isa::Operation>> opcodes;
  for (const isa::Operation& each : benches::legal_operations(unit))
    opcodes[each.opcode].push_back(each);
  REQUIRE(opcodes.size() >= 5);

  benches::Random random(mode(unit));
  for (const auto& [opcode, operations] : opcodes) {
    for (unsigned done = 0; done < cases_an_opcode; done += isa::kWarpSize) {
      const isa::Operation operation = random.pick(operations);
      units::Job job{operation, isa::widths(operation), isa::kAllLanes};
      bench.randomize(job, random);
      for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
        const Case in = benches::case_at(job, lane);
        const bool p = random.one_in(2);
        const benches::Answer out = run_lane(operation, in, p);
        if (agrees(operation, in, p, out)) continue;
        FAIL(fmt::format("{} (modifiers {:08x}) of {:x} {:x} {:x} gave {:x}", to_string(operation),
                         operation.mods.bits(), in.a, in.b, in.c, out.d));
      }
    }
  }
}

struct FloatUnit {
  isa::Unit unit;
  Type type;
};
constexpr FloatUnit kFp16Unit{isa::Unit::kFp16, Type::kF16x2},
    kFp32Unit{isa::Unit::kFp32, Type::kF32}, kFp64Unit{isa::Unit::kFp64, Type::kF64};

TEST_CASE("floating-point instructions agree with MPFR") {
  const FloatUnit tested = GENERATE(kFp16Unit, kFp32Unit, kFp64Unit);
  const FloatFormat format = golden::format_of(tested.type);
  benches::Coverage coverage;
  campaign(tested.unit, *benches::float_bench(tested.type, coverage), 60'000,
           [&](isa::Operation operation, const Case& in, bool p, benches::Answer out) {
             if (as_fp32(operation.opcode) == FSETP) {
               const Sources x = sources(format, operation, in, operation.mods.mode);
               return out.p == comparison(operation.mods, x[0], x[1], p);
             }
             const auto half_agrees = [&](unsigned half) {
               const double d = arithmetic(format, operation, sources(format, operation, in, half));
               return same(decode(format, out.d >> 16 * half), saturate(operation.mods, d));
             };
             return half_agrees(0) && (tested.type != Type::kF16x2 || half_agrees(1));
           });
}

// In any other state than its default, the host's FPU is not used.
TEST_CASE("whole warps give the same bits on the host's FPU as in integers") {
  const FloatUnit tested = GENERATE(kFp32Unit, kFp64Unit);
  const std::vector<isa::Operation> operations = benches::legal_operations(tested.unit);
  benches::Coverage coverage;
  const auto bench = benches::float_bench(tested.type, coverage);
  benches::Random random(1);
  const golden::Datapaths datapaths;
  unsigned on_host = 0;
  for (unsigned warp = 0; warp < 20'000; ++warp) {
    isa::Operation operation = random.pick(operations);
    operation.mods.round = isa::Round::kNearest;
    units::Job job{operation, isa::widths(operation), isa::kAllLanes};
    bench->randomize(job, random);
    const isa::LaneMask active = random.one_in(2) ? isa::kAllLanes : warp * 0x9e3779b9;
    for (isa::Row& row : job.out.d) row.fill(0xdeadbeef);
    isa::Results in_integers = job.out, scratch = job.out;

    on_host += golden::evaluate_on_host(operation, active, job.in, scratch) != active ? 1 : 0;
    datapaths.evaluate(operation, active, job.in, job.out);
    std::fesetround(FE_UPWARD);
    datapaths.evaluate(operation, active, job.in, in_integers);
    std::fesetround(FE_TONEAREST);
    if (job.out.d != in_integers.d) FAIL(fmt::format("{} in warp {}", to_string(operation), warp));
  }
#ifdef __FMA__
  CHECK(on_host > 1000);
#else
  CHECK(on_host == 0);
#endif
}

TEST_CASE("FP32 and FP64 arithmetic agrees with the host") {
  const FloatUnit tested = GENERATE(kFp32Unit, kFp64Unit);
  const FloatFormat format = golden::format_of(tested.type);
  const auto host = tested.type == Type::kF32 ? host_arithmetic<float> : host_arithmetic<double>;
  benches::Coverage coverage;
  campaign(tested.unit, *benches::float_bench(tested.type, coverage), 40'000,
           [&](isa::Operation operation, const Case& in, bool p, benches::Answer) {
             if (as_fp32(operation.opcode) > FFMA) return true;
             operation.mods.ftz = operation.mods.sat = 0;
             return same(decode(format, run_lane(operation, in, p).d),
                         host(operation, sources(format, operation, in, 0)));
           });
}

TEST_CASE("conversions agree with MPFR") {
  benches::Coverage coverage;
  campaign(isa::Unit::kConvert, *benches::convert_bench(coverage), 100'000,
           [](isa::Operation operation, const Case& in, bool, benches::Answer out) {
             const Modifiers mods = operation.mods;
             Real x(0);
             read_source(mods, in.a, x.get());
             if (operation.opcode == F2I || operation.opcode == FRND) {
               mpfr_rint(x.get(), x.get(), direction(mods));
             }
             if (is_float(mods.type)) {
               const FloatFormat to = golden::format_of(mods.type);
               const double d =
                   round_into(to, direction(mods), mods.ftz && to == golden::kFp32,
                              [&](mpfr_ptr r) { return mpfr_set(r, x.get(), direction(mods)); });
               return same(decode(to, out.d), saturate(mods, d)) &&
                      out.d <= benches::ones(8 * bytes_of(mods.type));
             }
             if (mpfr_nan_p(x.get())) return true;
             const bool wraps = operation.opcode == I2I && !mods.sat;
             const Type widest = is_signed(mods.from) ? Type::kS64 : Type::kU64;
             const std::uint64_t d =
                 benches::extended(clamped_integer(wraps ? widest : mods.type, x.get()),
                                   8 * bytes_of(mods.type), is_signed(mods.type));
             return out.d == (d & benches::ones(32 * words_of(mods.type)));
           });
}

}  // namespace
}  // namespace warpglass::testing
