// A quadratic is the best one exactly when its error reaches its largest size at four points, with
// alternating signs. So guess the four points, level the error on them, move them to where the
// error now peaks, and repeat.
#include "tools/fitter/remez.h"

namespace warpglass::fitter {
namespace {

using Function = std::function<double(double)>;
using Points = std::array<double, 4>;
using Quadratic = std::array<double, 3>;

constexpr int kExchanges = 4;  // each about doubles the correct digits
constexpr int kSearchSteps = 60;

// Newton's divided differences: element i is the coefficient of (s - s0) ... (s - s[i-1]) in the
// cubic through the four values.
Points divided_differences(const Points& s, Points values) {
  for (int order = 1; order < 4; ++order) {
    for (int i = 3; i >= order; --i)
      values[i] = (values[i] - values[i - 1]) / (s[i] - s[i - order]);
  }
  return values;
}

// The quadratic that misses f by +h, -h, +h, -h at the four points: h is what cancels the cubic
// term.
Quadratic level(const Function& f, const Points& s) {
  Points d = divided_differences(s, {f(s[0]), f(s[1]), f(s[2]), f(s[3])});
  const Points wave = divided_differences(s, {1, -1, 1, -1});
  const double h = d[3] / wave[3];
  for (int i = 0; i < 3; ++i) d[i] -= h * wave[i];
  return {d[0] - d[1] * s[0] + d[2] * s[0] * s[1], d[1] - d[2] * (s[0] + s[1]), d[2]};
}

// Where g, which rises and then falls between `low` and `high`, is largest.
double peak(const Function& g, double low, double high) {
  for (int step = 0; step < kSearchSteps; ++step) {
    const double third = (high - low) / 3;
    if (g(low + third) < g(high - third)) {
      low += third;
    } else {
      high -= third;
    }
  }
  return low;
}

}  // namespace

Quadratic minimax_quadratic(const Function& f) {
  Points s = {0, 0.25, 0.75, 1};  // Chebyshev's points; the two ends never move
  for (int exchange = 0; exchange < kExchanges; ++exchange) {
    const Quadratic p = level(f, s);
    const auto error = [&](double x) { return f(x) - (p[0] + x * (p[1] + x * p[2])); };
    const double sign = error(s[1]) < 0 ? -1 : 1;
    s[1] = peak([&](double x) { return sign * error(x); }, s[0], s[2]);
    s[2] = peak([&](double x) { return -sign * error(x); }, s[1], s[3]);
  }
  return level(f, s);
}

}  // namespace warpglass::fitter
