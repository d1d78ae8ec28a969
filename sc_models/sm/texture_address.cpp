// Cube faces, the level of detail, wrapping and weights. docs/textures.md gives the rules.
#include "sc_models/sm/texture_address.h"

#include <cmath>

#include "base/isa/kernel.h"

namespace warpglass::memory {
namespace {

using isa::TextureMode;
using Coordinates = std::array<float, 3>;

constexpr int kFractionBits = 8, kUnit = 1 << kFractionBits;

int to_fixed(double level) {
  if (std::isnan(level)) return 0;
  return static_cast<int>(std::floor(kUnit * std::min(std::max(level, -64.0), 64.0)));
}

// Which component of a direction, and with which sign, gives a face's s, t and distance.
struct CubeFace {
  std::array<unsigned, 3> axis;
  std::array<double, 3> sign;

  double along(unsigned i, const Coordinates& vector) const { return sign[i] * vector[axis[i]]; }
};
constexpr std::array<CubeFace, 6> kCubeFaces = {{{{2, 1, 0}, {-1, -1, 1}},
                                                 {{2, 1, 0}, {1, -1, -1}},
                                                 {{0, 2, 1}, {1, 1, 1}},
                                                 {{0, 2, 1}, {1, -1, -1}},
                                                 {{0, 1, 2}, {1, -1, 1}},
                                                 {{0, 1, 2}, {-1, -1, -1}}}};

constexpr std::int64_t kOnBorder = -1;

std::int64_t wrap_index(std::int64_t index, std::int64_t size, isa::Wrap mode) {
  if (std::uint64_t(index) < std::uint64_t(size)) return index;
  if (mode == isa::Wrap::kBorder) return kOnBorder;
  if (mode == isa::Wrap::kClamp) return std::clamp<std::int64_t>(index, 0, size - 1);
  // A negative index is the reflection of ~index.
  const std::int64_t reflected = index < 0 ? ~index : index, rest = reflected % size;
  const bool backwards = mode == isa::Wrap::kMirror ? reflected / size % 2 != 0 : index < 0;
  return backwards ? size - 1 - rest : rest;
}

// The one or two texels that a sample touches along one axis.
struct Span {
  std::array<std::int64_t, 2> index{};
  std::array<std::uint32_t, 2> weight = {1, 0};
};

class Planner {
 public:
  Planner(const simt::TextureAccess& access, const TextureHeader& header, std::vector<Tap>& taps)
      : access_(access),
        header_(header),
        texture_(header.descriptor),
        taps_(taps),
        is_cube_(is_cube(access.geometry())),
        is_normalised_(is_cube_ || texture_.normalised_coordinates),
        can_blend_(texture_.gives_floats()),
        axes_(is_cube_ ? 2 : coordinates_of(access.geometry())) {}

  LanePlan plan(unsigned lane) {
    plan_ = {};
    lane_ = lane;
    const TextureMode mode = access_.mode();
    if (mode == TextureMode::kFetch) return fetch();
    direction_ = at_ = coordinates(lane);
    if (is_cube_) choose_face();
    if (mode >= TextureMode::kGatherR) return gather();
    if (mode == TextureMode::kBase) {
      add_level(0, texture_.magnify);
    } else if (mode == TextureMode::kLevel) {
      add_probe(to_fixed(access_.level<float>(lane)));
    } else {
      add_footprint();
    }
    return plan_;
  }

 private:
  Coordinates coordinates(unsigned lane) const {
    return {access_.coordinate<float>(lane, 0), access_.coordinate<float>(lane, 1),
            access_.coordinate<float>(lane, 2)};
  }

  void choose_face() {
    const auto reaches = [this](unsigned a, unsigned b) {
      return std::abs(direction_[a]) >= std::abs(direction_[b]);
    };
    unsigned major = reaches(1, 0) ? 1 : 0;
    if (reaches(2, 0) && reaches(2, 1)) major = 2;
    face_ = 2 * major + unsigned{direction_[major] < 0};
    const CubeFace& face = kCubeFaces[face_];
    for (const unsigned i : {0, 1}) {
      at_[i] =
          static_cast<float>(0.5 + face.along(i, direction_) / face.along(2, direction_) * 0.5);
    }
  }

  // How the coordinates change from one pixel to the next: across the screen, or down it.
  Coordinates derivative(unsigned direction) const {
    Coordinates change;
    const unsigned corner = lane_ & ~3U;
    for (unsigned axis = 0; axis < 3; ++axis) {
      change[axis] = access_.mode() == TextureMode::kGradient
                         ? access_.gradient(lane_, direction, axis)
                         : access_.coordinate<float>(corner + 1 + direction, axis) -
                               access_.coordinate<float>(corner, axis);
    }
    if (!is_cube_) return change;
    const CubeFace& face = kCubeFaces[face_];
    const double distance = face.along(2, direction_), approach = face.along(2, change);
    const auto on_face = [&](unsigned i) {
      const double numerator =
          face.along(i, change) * distance - face.along(i, direction_) * approach;
      return static_cast<float>(numerator / (2 * distance * distance));
    };
    return {on_face(0), on_face(1), 0};
  }

  double texels_squared(const Coordinates& change) const {
    double sum = 0;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const float scale = is_normalised_ ? static_cast<float>(size_of(0, axis)) : 1;
      const double texels = change[axis] * scale;
      sum += texels * texels;
    }
    return sum;
  }

  void add_footprint() {
    const std::array<Coordinates, 2> change = {derivative(0), derivative(1)};
    const std::array<double, 2> length = {texels_squared(change[0]), texels_squared(change[1])};
    const unsigned longer = length[0] >= length[1] ? 0 : 1;
    unsigned& probes = plan_.probes;
    const bool may_stretch = axes_ == 2 && !is_cube_ && can_blend_ && length[longer] > 1;
    const unsigned most = may_stretch ? texture_.anisotropy : 1;
    while (probes < most && length[longer] > probes * probes * length[1 - longer]) ++probes;

    int detail = to_fixed(0.5 * std::log2(length[longer] / (probes * probes)));
    if (access_.mode() == TextureMode::kQuad) detail += to_fixed(access_.level<float>(lane_));
    if (probes == 1) return add_probe(detail);
    const Coordinates centre = at_;
    for (unsigned i = 0; i < probes; ++i) {
      const float place = (float(i) + 0.5F - 0.5F * float(probes)) / float(probes);
      for (const unsigned axis : {0, 1}) {
        at_[axis] = static_cast<float>(double{place} * change[longer][axis] + centre[axis]);
      }
      add_probe(detail);
    }
  }

  void add_probe(int wanted) {
    const int detail =
        std::min(std::max(wanted + to_fixed(texture_.bias), to_fixed(texture_.least_level)),
                 to_fixed(texture_.greatest_level));
    if (detail <= 0) return add_level(0, texture_.magnify);
    const int last = is_normalised_ ? texture_.levels - 1 : 0, near = detail >> kFractionBits;
    if (near >= last) return add_level(last, texture_.minify);
    if (texture_.between_levels == isa::Filter::kPoint || !can_blend_) {
      return add_level((detail + kUnit / 2 - 1) >> kFractionBits, texture_.minify);
    }
    plan_.far_weight = detail % kUnit;
    add_level(near, texture_.minify);
    if (plan_.far_weight != 0) add_level(near + 1, texture_.minify);
  }

  std::uint32_t size_of(unsigned level, unsigned axis) const {
    const isa::TextureLevel& image = header_.levels[level];
    return axis == 0 ? image.width : axis == 1 ? image.height : image.slices;
  }

  // Past the geometry's own axes, the second is row 0 and the third is the layer or the face.
  Span span(unsigned level, unsigned axis, bool is_linear) const {
    const std::uint32_t size = size_of(level, axis);
    if (axis >= axes_) return {{axis == 2 ? slice(size - 1) : 0, 0}};

    const double scaled = double{at_[axis]} * (is_normalised_ ? size : 1) * (2 * kUnit);
    const auto fine = static_cast<std::int64_t>(
        std::isnan(scaled) ? 0 : std::floor(std::min(std::max(scaled, -0x1p49), 0x1p49)));
    const isa::Wrap mode = is_cube_ ? isa::Wrap::kClamp : texture_.wrap[axis];
    if (!is_linear) return {{wrap_index(fine >> (kFractionBits + 1), size, mode), 0}};
    const std::int64_t fixed = ((fine + 1) >> 1) - kUnit / 2, first = fixed >> kFractionBits;
    const std::uint32_t fraction = fixed & (kUnit - 1);
    return {{wrap_index(first, size, mode), wrap_index(first + 1, size, mode)},
            {kUnit - fraction, fraction}};
  }

  std::uint32_t slice(std::uint32_t last) const {
    const std::uint32_t layer = access_.layer(lane_);
    return std::min(is_cube_ ? std::min(layer, last / 6) * 6 + face_ : layer, last);
  }

  void add_tap(unsigned level, std::int64_t x, std::int64_t y, std::int64_t z,
               std::uint32_t weight) {
    if (x == kOnBorder || y == kOnBorder || z == kOnBorder) {
      return taps_.push_back({0, weight, Tap::kBorder, false});
    }
    const std::uint64_t start = texture_.address - isa::kGlobalWindow;
    taps_.push_back({start + header_.levels[level].texel_at(x, y, z), weight, Tap::kMemory, false});
  }

  // A texel whose weight is zero is not read.
  void add_level(unsigned level, isa::Filter filter) {
    const bool is_linear = filter != isa::Filter::kPoint && can_blend_;
    const Span x = span(level, 0, is_linear), y = span(level, 1, is_linear),
               z = span(level, 2, is_linear);
    for (const unsigned k : {0, 1}) {
      for (const unsigned j : {0, 1}) {
        for (const unsigned i : {0, 1}) {
          const std::uint32_t weight = x.weight[i] * y.weight[j] * z.weight[k];
          if (weight != 0)
            add_tap(level, x.index[i], y.index[j], z.index[k], is_linear ? weight : 0);
        }
      }
    }
    end_level(is_linear && axes_ == 3 ? 2 : 1);
  }

  LanePlan gather() {
    const Span x = span(0, 0, true), y = span(0, 1, true), z = span(0, 2, false);
    for (const auto& [i, j] : {std::pair(0, 1), {1, 1}, {1, 0}, {0, 0}}) {
      add_tap(0, x.index[i], y.index[j], z.index[0], 0);
    }
    end_level(1);
    return plan_;
  }

  LanePlan fetch() {
    const auto level = access_.level<std::uint32_t>(lane_);
    std::array<std::uint32_t, 3> at;
    for (unsigned axis = 0; axis < 3; ++axis)
      at[axis] = access_.coordinate<std::uint32_t>(lane_, axis);
    if (is_layered(access_.geometry())) at[2] = access_.layer(lane_);
    const auto inside = [&](unsigned axis) { return at[axis] < size_of(level, axis); };
    if (level < texture_.levels && inside(0) && inside(1) && inside(2)) {
      add_tap(level, at[0], at[1], at[2], 0);
    } else {
      taps_.push_back({0, 0, Tap::kZeros, false});
    }
    end_level(1);
    return plan_;
  }

  void end_level(unsigned passes) {
    taps_.back().ends_level = true;
    plan_.passes += passes;
  }

  const simt::TextureAccess& access_;
  const TextureHeader& header_;
  const isa::TextureDescriptor& texture_;
  std::vector<Tap>& taps_;
  const bool is_cube_, is_normalised_, can_blend_;
  const unsigned axes_;

  LanePlan plan_;
  unsigned lane_ = 0, face_ = 0;
  Coordinates direction_{}, at_{};  // as the lane gives them, and on its face or at its probe
};

}  // namespace

TextureHeader::TextureHeader(const isa::TextureDescriptor& from) : descriptor(from) {
  for (unsigned i = 0; i < from.levels; ++i) levels[i] = from.level(i);
}

void plan_taps(const simt::TextureAccess& access, isa::LaneMask lanes, const TextureHeader& header,
               TexturePlan& plan) {
  plan.lanes = {};
  plan.taps.clear();
  Planner planner(access, header, plan.taps);
  for (const unsigned lane : isa::each_bit(lanes)) plan.lanes[lane] = planner.plan(lane);
}

}  // namespace warpglass::memory
