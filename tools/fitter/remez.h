// The best quadratic for a smooth function, by Remez's exchange algorithm.
#pragma once

#include <array>
#include <functional>

namespace warpglass::fitter {

// The coefficients of the p(s) = p0 + p1*s + p2*s^2 whose largest distance from f on [0, 1] is
// least. The third derivative of f must keep one sign there.
std::array<double, 3> minimax_quadratic(const std::function<double(double)>& f);

}  // namespace warpglass::fitter
