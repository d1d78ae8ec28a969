#include "tools/fitter/accuracy.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "tb/golden/sfu.h"

namespace warpglass::fitter {
namespace {

using isa::SfuMode;

double exact_result(SfuMode mode, double x) {
  switch (mode) {
    case SfuMode::kRcp:
    case SfuMode::kRcp64: return 1 / x;
    case SfuMode::kRsqrt:
    case SfuMode::kRsqrt64: return 1 / std::sqrt(x);
    case SfuMode::kSqrt: return std::sqrt(x);
    case SfuMode::kLg2: return std::log2(x);
    case SfuMode::kEx2: return std::exp2(x);
    case SfuMode::kSin:
    case SfuMode::kSinFixed: return std::sin(x);
    case SfuMode::kCos:
    case SfuMode::kCosFixed: break;
  }
  return std::cos(x);
}

double error_of(Measure measure, float result, double exact) {
  const double distance = std::abs(result - exact);
  switch (measure) {
    case Measure::kUlps: return std::ldexp(distance, 23 - std::ilogb(exact));
    case Measure::kUlpsFromRounded:
      return std::abs(static_cast<double>(std::bit_cast<std::uint32_t>(result)) -
                      std::bit_cast<std::uint32_t>(static_cast<float>(exact)));
    case Measure::kRelative: return distance / std::abs(exact);
    case Measure::kAbsolute: break;
  }
  return distance;
}

}  // namespace

std::span<const Sweep> sweeps() {
  using enum Measure;
  constexpr float kTiny = 0x1p-24F, kPi = std::numbers::pi_v<float>;
  static const std::vector<Sweep> all = {
      {"rcp", SfuMode::kRcp, 1, 2, kUlps, 1},
      {"rsqrt", SfuMode::kRsqrt, 1, 4, kRelative, std::exp2(-22.9)},
      {"sqrt", SfuMode::kSqrt, 1, 4, kRelative, std::exp2(-23)},
      {"lg2", SfuMode::kLg2, 0.25, 0.5, kRelative, std::exp2(-22)},
      {"lg2", SfuMode::kLg2, 0.5, 2, kAbsolute, std::exp2(-22)},
      {"lg2", SfuMode::kLg2, 2, 4, kRelative, std::exp2(-22)},
      {"ex2", SfuMode::kEx2, kTiny, 2, kUlpsFromRounded, 2},
      {"ex2", SfuMode::kEx2, -kTiny, -2, kUlpsFromRounded, 2},
      {"sin", SfuMode::kSin, kTiny, 2 * kPi, kAbsolute, std::exp2(-20.5)},
      {"cos", SfuMode::kCos, kTiny, 2 * kPi, kAbsolute, std::exp2(-20.5)},
      {"sin", SfuMode::kSin, 2 * kPi, 100 * kPi, kAbsolute, std::exp2(-14.7)},
      {"cos", SfuMode::kCos, 2 * kPi, 100 * kPi, kAbsolute, std::exp2(-14.7)},
      {"sin.fixed", SfuMode::kSinFixed, kTiny, 2 * kPi, kAbsolute, std::exp2(-20.5)},
      {"cos.fixed", SfuMode::kCosFixed, kTiny, 2 * kPi, kAbsolute, std::exp2(-20.5)},
      {"sin.fixed", SfuMode::kSinFixed, 2 * kPi, 100 * kPi, kAbsolute, std::exp2(-14.7)},
      {"cos.fixed", SfuMode::kCosFixed, 2 * kPi, 100 * kPi, kAbsolute, std::exp2(-14.7)},
  };
  return all;
}

double worst_error(const golden::SfuTables& tables, const Sweep& sweep, std::uint32_t stride) {
  const auto end = std::bit_cast<std::uint32_t>(sweep.end);
  double worst = 0;
  for (auto x = std::bit_cast<std::uint32_t>(sweep.first); x < end; x += stride) {
    const auto result = std::bit_cast<float>(golden::sfu_function(tables, sweep.mode, x));
    const double exact = exact_result(sweep.mode, std::bit_cast<float>(x));
    const double error = error_of(sweep.measure, result, exact);
    if (std::isnan(error)) return error;
    worst = std::max(worst, error);
  }
  return worst;
}

std::string describe_error(Measure measure, double error) {
  switch (measure) {
    case Measure::kUlps: return fmt::format("{:.3g} ulp", error);
    case Measure::kUlpsFromRounded: return fmt::format("{:.3g} ulp from the rounded result", error);
    case Measure::kRelative: return fmt::format("relative 2^{:.2f}", std::log2(error));
    case Measure::kAbsolute: break;
  }
  return fmt::format("absolute 2^{:.2f}", std::log2(error));
}

}  // namespace warpglass::fitter
