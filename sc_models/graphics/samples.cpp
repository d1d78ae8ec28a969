#include "sc_models/graphics/samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/isa/lanes.h"

namespace warpglass::graphics {
namespace {

constexpr int kSixteenth = kSubpixels / 16;

// Direct3D's standard patterns, in sixteenths. That of n samples starts at index n - 1.
constexpr std::array<Point, 15> kStandardPositions = {{
    {8, 8},  //
    {12, 12},
    {4, 4},  //
    {6, 2},
    {14, 6},
    {2, 10},
    {10, 14},  //
    {9, 5},
    {7, 11},
    {13, 9},
    {5, 3},
    {3, 13},
    {1, 7},
    {11, 15},
    {15, 1},  //
}};

int squared_distance(int dx, int dy) { return dx * dx + dy * dy; }

// Neighbouring pixels have the same pattern.
int around(int distance) { return std::min(std::abs(distance), kSubpixels - std::abs(distance)); }

}  // namespace

SamplePattern::SamplePattern(unsigned stored_samples, unsigned extra_samples)
    : stored(stored_samples),
      count(stored_samples + extra_samples),
      stored_mask(isa::first_lanes(stored)),
      all(isa::first_lanes(count)),
      least{kSubpixels, kSubpixels} {
  for (unsigned sample = 0; sample < count; ++sample) {
    if (sample < stored) {
      const auto [x, y] = kStandardPositions[stored - 1 + sample];
      positions[sample] = {x * kSixteenth, y * kSixteenth};
    } else {
      add_extra_position(sample);
    }
    least = {std::min(least.x, positions[sample].x), std::min(least.y, positions[sample].y)};
    most = {std::max(most.x, positions[sample].x), std::max(most.y, positions[sample].y)};
  }

  // A stored sample comes first and last, so that both colours have a place at every level.
  unsigned next_stored = 0, next_extra = stored;
  for (unsigned level = 0; level < count; ++level) {
    const bool takes_stored = level * (stored - 1) >= next_stored * (count - 1);
    alpha_masks_[level + 1] =
        alpha_masks_[level] | 1U << (takes_stored ? next_stored++ : next_extra++);
  }
}

// In the emptiest row and column of the 16 x 16 grid, as far from the others as can be.
void SamplePattern::add_extra_position(unsigned sample) {
  std::pair<int, int> best = {-2 * int{kMaxSamples}, 0};
  for (int y = 0; y < kSubpixels; y += kSixteenth) {
    for (int x = 0; x < kSubpixels; x += kSixteenth) {
      int in_line = 0, clearance = kSubpixels * kSubpixels;
      for (unsigned other = 0; other < sample; ++other) {
        const int dx = around(x - positions[other].x), dy = around(y - positions[other].y);
        in_line += int{dx == 0} + int{dy == 0};
        clearance = std::min(clearance, squared_distance(dx, dy));
      }
      if (const std::pair score = {-in_line, clearance}; clearance != 0 && score > best) {
        best = score;
        positions[sample] = {x, y};
      }
    }
  }
}

unsigned SamplePattern::nearest(unsigned sample, SampleMask candidates) const {
  std::pair<int, unsigned> best = {2 * kSubpixels * kSubpixels, 0};
  for (const unsigned other : isa::each_bit(candidates)) {
    best = std::min(best, {squared_distance(positions[sample].x - positions[other].x,
                                            positions[sample].y - positions[other].y),
                           other});
  }
  return best.second;
}

SampleMask SamplePattern::of_alpha(float alpha) const {
  return alpha > 0 ? alpha_masks_[std::lround(std::min(alpha, 1.0F) * float(count))] : 0;
}

}  // namespace warpglass::graphics
