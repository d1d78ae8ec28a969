// Remez's algorithm gives the best real coefficients, but the ROM holds short integers, and the
// squarer and the result both truncate. One coefficient can make up for the rounding of another, so
// the real ones only centre a search, which runs every integer row near them through the datapath.
#include "tools/fitter/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/support/errors.h"
#include "tb/golden/sfu.h"
#include "tools/fitter/remez.h"
#include "tools/fitter/targets.h"

namespace warpglass::fitter {
namespace {

using golden::SfuRow;

// How far the search goes to each side of the real C0, C1 and C2.
constexpr std::array<int, 3> kReach = {12, 3, 24};

// The arguments that share one row.
class Segment {
 public:
  Segment(golden::SfuTable table, unsigned index)
      : table_(table), shape_(shape_of(table)), ideal_(1U << shape_.offset_bits) {
    first_ = index * ideal_.size();
    for (std::uint32_t t = 0; t < ideal_.size(); ++t) ideal_[t] = ideal_value(table, first_ + t);
  }

  // The minimax quadratic, in the units of the ROM's coefficients.
  std::array<double, 3> real_row() const {
    const double size = ideal_.size(), one = std::ldexp(1, shape_.point);
    const auto p =
        minimax_quadratic([&](double s) { return ideal_value(table_, first_ + s * size); });
    const double full_square = 1 << 15;  // what the squarer would give at s = 1
    return {(p[0] * one - shape_.bias) / shape_.weights[0], p[1] * one / size / shape_.weights[1],
            p[2] * one / full_square / shape_.weights[2]};
  }

  // The row's worst error, or just `limit` once it is known to be no better than that.
  double worst_error(const SfuRow& row, double limit) {
    for (const std::uint32_t t : witnesses_) {
      if (error_at(row, t) >= limit) return limit;
    }
    double worst = 0;
    std::uint32_t worst_t = 0;
    for (std::uint32_t t = 0; t < ideal_.size(); ++t) {
      const double error = error_at(row, t);
      if (error <= worst) continue;
      worst = error;
      worst_t = t;
    }
    witnesses_.push_back(worst_t);
    return worst;
  }

 private:
  double error_at(const SfuRow& row, std::uint32_t t) const {
    const auto one = static_cast<double>(std::int64_t{1} << shape_.point);
    return result_error(table_, first_ + t, sfu_interpolate(shape_, row, t) / one, ideal_[t]);
  }

  golden::SfuTable table_;
  const golden::SfuTableShape& shape_;
  std::vector<double> ideal_;
  std::uint32_t first_;
  // Where earlier rows were worst. Most later ones fail there too, which spares their full sweep.
  std::vector<std::uint32_t> witnesses_;
};

// The integers of `width` bits within `reach` of `real`, nearest first.
std::vector<std::uint32_t> neighbours(double real, int reach, unsigned width) {
  std::vector<std::uint32_t> values;
  for (int i = 0; i <= 2 * reach; ++i) {
    const std::int64_t value = std::llround(real) + (i % 2 == 0 ? -i / 2 : i / 2 + 1);
    if (value >= 0 && value >> width == 0) values.push_back(value);
  }
  return values;
}

}  // namespace

SfuRow fit_row(golden::SfuTable table, unsigned index) {
  Segment segment(table, index);
  const std::array<double, 3> real = segment.real_row();
  const auto near = [&](int i) {
    return neighbours(real[i], kReach[i], shape_of(table).widths[i]);
  };

  SfuRow best{};
  double least = std::numeric_limits<double>::infinity();
  for (const std::uint32_t c1 : near(1)) {
    for (const std::uint32_t c2 : near(2)) {
      for (const std::uint32_t c0 : near(0)) {
        const double error = segment.worst_error({c0, c1, c2}, least);
        if (error >= least) continue;
        least = error;
        best = {c0, c1, c2};
      }
    }
  }
  if (std::isinf(least)) {
    throw InputError("no coefficients for {} row {} keep every promise", shape_of(table).name,
                     index);
  }
  return best;
}

}  // namespace warpglass::fitter
