#include "tools/fitter/targets.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace warpglass::fitter {
namespace {

using golden::SfuTable;

constexpr double kStep = 0x1p-23;  // between neighbouring arguments
constexpr std::uint32_t kLastArgument = (1 << 23) - 1;
constexpr double kBroken = std::numeric_limits<double>::infinity();

// What the SFU's last stage leaves of a value: its 24 leading bits.
double truncated(double y) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(y) >> 29 << 29);
}

// The number in [1, 4) that an argument of rcp, rsqrt, sqrt or lg2 stands for.
double operand(double argument) {
  const double fraction = argument * kStep;
  return fraction < 1 ? 1 + fraction : 2 * fraction;
}

// The SFU also seeds correctly rounded division and square root, and their short FMA sequences
// fail on a few operands if the seed is one ulp to the wrong side.
bool seeds_reciprocal(float x, float r) { return std::fma(r, std::fma(-x, r, 1.0F), r) == 1 / x; }

bool seeds_square_root(float x, float r) {
  const float s = x * r;
  return std::fma(std::fma(-s, s, x), r / 2, s) == std::sqrt(x);
}

bool keeps_promises(SfuTable table, std::uint32_t argument, double y) {
  const auto x = static_cast<float>(operand(argument));
  const auto result = static_cast<float>(truncated(y));
  switch (table) {
    case SfuTable::kRcp: return argument == 0 ? result == 1 : seeds_reciprocal(x, result);
    case SfuTable::kRsqrt: return argument == 0 || seeds_square_root(x, result);
    case SfuTable::kSqrt:
    case SfuTable::kEx2: return argument == 0 ? result == 1 : result >= 1 && result < 2;
    // lg2(2) = 1, and below 1 the logarithm is negative.
    case SfuTable::kLg2: return argument == 0 ? truncated(1 + y) == 1 : y < 1;
    // A tiny angle has the sine 0 and the cosine 1, and no sine is above 1.
    case SfuTable::kSin:
      if (argument == 0) return result == 0;
      return argument == kLastArgument ? result == 1 : result <= 1;
  }
  return false;
}

// The exponent is added before the result is truncated, so try the four nearest zero. The error is
// absolute for a result below 1, and otherwise relative.
double logarithm_error(double y, double ideal) {
  double worst = 0;
  for (const double exponent : {-2, -1, 0, 1}) {
    const double exact = exponent + ideal;
    const double error = std::abs(truncated(exponent + y) - exact);
    worst = std::max(worst, error / std::max(1.0, std::abs(exact)));
  }
  return worst;
}

}  // namespace

double ideal_value(SfuTable table, double argument) {
  // ex2 and sin truncate their operand, so an argument stands for an interval: aim at its middle.
  const double middle = (argument + 0.5) * kStep;
  switch (table) {
    case SfuTable::kRcp: return 1 / operand(argument);
    case SfuTable::kRsqrt: return 1 / std::sqrt(operand(argument));
    case SfuTable::kSqrt: return std::sqrt(operand(argument));
    case SfuTable::kLg2: return std::log2(operand(argument));
    case SfuTable::kEx2: return std::exp2(middle);
    case SfuTable::kSin: return std::sin(middle * std::numbers::pi / 2);
  }
  return 0;
}

double result_error(SfuTable table, std::uint32_t argument, double y, double ideal) {
  if (!keeps_promises(table, argument, y)) return kBroken;
  if (table == SfuTable::kLg2) return logarithm_error(y, ideal);
  // Within one row, relative error, absolute error and ulps rank the candidates alike.
  return std::abs(truncated(y) - ideal);
}

}  // namespace warpglass::fitter
