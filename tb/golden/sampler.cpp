// Every product below is exact in a double, so no compiler's choice of fused operations can change
// a bit.
#include "tb/golden/sampler.h"

#include <cmath>
#include <cstring>
#include <limits>

#include "base/isa/kernel.h"
#include "tb/golden/texture.h"

namespace warpglass::golden {
namespace {

using isa::Channel;
using isa::TextureMode;

constexpr int kWhole = 256;  // weights and levels of detail have 8 fraction bits

// ---- Formats ----

template <typename Stored>
Stored stored_at(const std::uint8_t* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::uint32_t float_bits(double value) {
  return std::isnan(value) ? 0x7fff'ffff : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

double value_of_half(std::uint16_t half) {
  const int exponent = half >> 10 & 31, fraction = half & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return half >> 15 != 0 ? -size : size;
}

double without_gamma(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

template <typename Integer>
std::uint32_t integer_channel(const std::uint8_t* bytes, bool normalised) {
  const auto value = stored_at<Integer>(bytes);
  if (!normalised) return value;
  return float_bits(std::max(-1.0, double(value) / std::numeric_limits<Integer>::max()));
}

// ---- Blending ----

class WeightedSum {
 public:
  void add(const Texel& texel, double weight) {
    for (unsigned i = 0; i < 4; ++i) sum_[i] += weight * std::bit_cast<float>(texel[i]);
    total_ += weight;
  }
  Texel mean() const {
    Texel texel;
    for (unsigned i = 0; i < 4; ++i) texel[i] = float_bits(sum_[i] / total_);
    return texel;
  }

 private:
  std::array<double, 4> sum_ = {-0.0, -0.0, -0.0, -0.0};  // which keeps the sign of a lone zero
  double total_ = 0;
};

// Rounded down to 8 fraction bits.
int fixed_detail(double level) {
  return std::isnan(level) ? 0 : int(std::floor(std::clamp(level, -64.0, 64.0) * kWhole));
}

double length_squared(const Vector3& v) {
  return double(v[0]) * v[0] + double(v[1]) * v[1] + double(v[2]) * v[2];
}

// ---- Cube maps ----

unsigned face_towards(const Vector3& direction) {
  const float x = std::abs(direction[0]), y = std::abs(direction[1]), z = std::abs(direction[2]);
  const unsigned axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

// A vector as someone who looks at that face sees it: right, down and ahead.
std::array<double, 3> seen_from(unsigned face, const Vector3& v) {
  const auto [x, y, z] = v;
  switch (face) {
    case 0: return {-z, -y, x};
    case 1: return {z, -y, -x};
    case 2: return {x, z, y};
    case 3: return {x, -z, -y};
    case 4: return {x, -y, z};
    default: return {-x, -y, -z};
  }
}

}  // namespace

// ---- One texel ----

Texel Sampler::decode(std::uint64_t offset) const {
  const bool floats = texture_.gives_floats();
  Texel texel = {0, 0, 0, floats ? float_bits(1) : 1};
  const std::uint8_t* bytes = texels_(offset);
  for (unsigned i = 0; i < texture_.channels; ++i, bytes += texture_.channel_bytes()) {
    switch (texture_.channel) {
      case Channel::kU8:
        texel[i] = floats && texture_.is_srgb && i < 3
                       ? float_bits(without_gamma(*bytes / 255.0))
                       : integer_channel<std::uint8_t>(bytes, floats);
        break;
      case Channel::kS8: texel[i] = integer_channel<std::int8_t>(bytes, floats); break;
      case Channel::kU16: texel[i] = integer_channel<std::uint16_t>(bytes, floats); break;
      case Channel::kS16: texel[i] = integer_channel<std::int16_t>(bytes, floats); break;
      case Channel::kF16:
        texel[i] = float_bits(value_of_half(stored_at<std::uint16_t>(bytes)));
        break;
      case Channel::kU32:
      case Channel::kS32:
      case Channel::kF32: texel[i] = stored_at<std::uint32_t>(bytes);
    }
  }
  return texel;
}

Texel Sampler::wrapped(Index index, unsigned face, const isa::TextureLevel& level) const {
  const Index sizes = {level.width, level.height, level.slices};
  for (unsigned axis = 0; axis < dimensions(); ++axis) {
    std::int64_t& i = index[axis];
    const std::int64_t size = sizes[axis];
    if (i >= 0 && i < size) continue;
    switch (is_cube(geometry_) ? isa::Wrap::kClamp : texture_.wrap[axis]) {
      case isa::Wrap::kRepeat: i = (i % size + size) % size; break;
      case isa::Wrap::kClamp: i = i < 0 ? 0 : size - 1; break;
      case isa::Wrap::kMirror:
        i = (i % (2 * size) + 2 * size) % (2 * size);
        if (i >= size) i = 2 * size - 1 - i;
        break;
      case isa::Wrap::kBorder: return texture_.border;
    }
  }
  const std::uint32_t last = level.slices - 1;
  if (is_cube(geometry_)) {
    index[2] = std::min(6 * std::min(layer_, last / 6) + face, last);
  } else if (dimensions() < 3) {
    index[2] = std::min(layer_, last);
  }
  return decode(level.texel_at(index[0], index[1], index[2]));
}

Texel Sampler::fetch(const std::array<std::int32_t, 3>& at, std::int32_t level) const {
  if (level < 0 || level >= texture_.levels) return {};
  const isa::TextureLevel image = texture_.level(level);
  const std::uint32_t x = at[0], y = at[1], slice = is_layered(geometry_) ? layer_ : at[2];
  if (x >= image.width || y >= image.height || slice >= image.slices) return {};
  return decode(image.texel_at(x, y, slice));
}

// ---- One level ----

Sampler::Point Sampler::project(const Vector3& at) const {
  if (!is_cube(geometry_)) return {at};
  const unsigned face = face_towards(at);
  const auto [right, down, ahead] = seen_from(face, at);
  return {{float(right / ahead / 2 + 0.5), float(down / ahead / 2 + 0.5), 0}, face};
}

// In 512ths of a texel, rounded down.
std::int64_t Sampler::position(const Point& point, unsigned axis,
                               const isa::TextureLevel& level) const {
  const double size = std::array{level.width, level.height, level.slices}[axis];
  const double texels = point.at[axis] * (is_normalised() ? size : 1);
  if (std::isnan(texels)) return 0;
  return std::int64_t(std::floor(std::clamp(texels, -0x1p40, 0x1p40) * 2 * kWhole));
}

Texel Sampler::filter(const Point& point, unsigned level, isa::Filter how) const {
  const isa::TextureLevel image = texture_.level(level);
  Index first{}, fraction{};
  if (how == isa::Filter::kPoint || !texture_.gives_floats()) {
    for (unsigned axis = 0; axis < dimensions(); ++axis) {
      first[axis] = position(point, axis, image) >> 9;
    }
    return wrapped(first, point.face, image);
  }
  for (unsigned axis = 0; axis < dimensions(); ++axis) {
    // Texels' centres lie at the halves. This rounds to the nearest 256th.
    const std::int64_t fixed = (position(point, axis, image) - kWhole + 1) >> 1;
    first[axis] = fixed >> 8;
    fraction[axis] = fixed & 255;
  }
  WeightedSum sum;
  for (unsigned corner = 0; corner < 1U << dimensions(); ++corner) {
    Index index = first;
    double weight = 1;
    for (unsigned axis = 0; axis < dimensions(); ++axis) {
      const bool is_second = (corner >> axis & 1) != 0;
      index[axis] += is_second ? 1 : 0;
      weight *= double(is_second ? fraction[axis] : kWhole - fraction[axis]);
    }
    if (weight != 0) sum.add(wrapped(index, point.face, image), weight);
  }
  return sum.mean();
}

Texel Sampler::gather(const Vector3& at, unsigned channel) const {
  const Point point = project(at);
  const isa::TextureLevel image = texture_.level(0);
  const std::int64_t x = (position(point, 0, image) - kWhole + 1) >> 9;
  const std::int64_t y = (position(point, 1, image) - kWhole + 1) >> 9;
  const auto corner = [&](int right, int down) {
    return wrapped({x + right, y + down, 0}, point.face, image)[channel];
  };
  return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
}

// ---- Levels of detail ----

Texel Sampler::blend_levels(const Point& point, int detail) const {
  detail = std::max(detail + fixed_detail(texture_.bias), fixed_detail(texture_.least_level));
  detail = std::min(detail, fixed_detail(texture_.greatest_level));
  if (detail <= 0) return filter(point, 0, texture_.magnify);

  detail = std::min(detail, is_normalised() ? (texture_.levels - 1) * kWhole : 0);
  const int level = detail / kWhole, fraction = detail % kWhole;
  if (texture_.between_levels == isa::Filter::kPoint || !texture_.gives_floats() || fraction == 0) {
    return filter(point, level + (fraction > kWhole / 2 ? 1 : 0), texture_.minify);
  }
  WeightedSum sum;
  sum.add(filter(point, level, texture_.minify), kWhole - fraction);
  sum.add(filter(point, level + 1, texture_.minify), fraction);
  return sum.mean();
}

Texel Sampler::sample(const Vector3& at) const { return filter(project(at), 0, texture_.magnify); }

Texel Sampler::sample(const Vector3& at, float level) const {
  return blend_levels(project(at), fixed_detail(level));
}

Vector3 Sampler::step_in_texels(const Vector3& at, const Vector3& step) const {
  Vector3 moved = step;
  if (is_cube(geometry_)) {  // the derivative of project(), by the quotient rule
    const unsigned face = face_towards(at);
    const std::array<double, 3> p = seen_from(face, at), d = seen_from(face, step);
    for (const unsigned i : {0, 1})
      moved[i] = float((d[i] * p[2] - p[i] * d[2]) / (2 * p[2] * p[2]));
  }
  const std::array<std::uint32_t, 3> sizes = {texture_.width, texture_.height, texture_.depth};
  Vector3 texels{};
  for (unsigned axis = 0; axis < dimensions(); ++axis) {
    texels[axis] = moved[axis] * (is_normalised() ? float(sizes[axis]) : 1);
  }
  return texels;
}

Texel Sampler::sample(const Vector3& at, const Vector3& across, const Vector3& down,
                      float bias) const {
  double major = length_squared(step_in_texels(at, across));
  double minor = length_squared(step_in_texels(at, down));
  const bool across_is_longer = major >= minor;
  if (!across_is_longer) std::swap(major, minor);

  // Anisotropic filtering covers a long footprint with several round ones.
  int taps = 1;
  if (coordinates_of(geometry_) == 2 && texture_.gives_floats() && major > 1) {
    while (taps < texture_.anisotropy && taps * taps * minor < major) ++taps;
  }
  const int detail = fixed_detail(std::log2(major / (taps * taps)) / 2) + fixed_detail(bias);
  if (taps == 1) return blend_levels(project(at), detail);

  const Vector3& along = across_is_longer ? across : down;
  WeightedSum sum;
  for (int tap = 0; tap < taps; ++tap) {
    const double offset = float(2 * tap + 1 - taps) / float(2 * taps);
    const Point point{{float(at[0] + along[0] * offset), float(at[1] + along[1] * offset), 0}};
    sum.add(blend_levels(point, detail), 1);
  }
  return sum.mean();
}

// ---- The instruction ----

namespace {

Texel sample_lane(const Sampler& sampler, const simt::TextureAccess& access, unsigned lane) {
  const auto vector = [](auto component) {
    return std::array{component(0), component(1), component(2)};
  };
  const auto place_of = [&](unsigned of) {
    return vector([&](unsigned axis) { return access.coordinate<float>(of, axis); });
  };
  const auto quad_step = [&](unsigned neighbour) {
    const Vector3 from = place_of(lane / 4 * 4), to = place_of(lane / 4 * 4 + neighbour);
    return vector([&](unsigned axis) { return to[axis] - from[axis]; });
  };
  const auto gradient = [&](unsigned direction) {
    return vector([&](unsigned axis) { return access.gradient(lane, direction, axis); });
  };
  const Vector3 at = place_of(lane);
  switch (access.mode()) {
    case TextureMode::kBase: return sampler.sample(at);
    case TextureMode::kLevel: return sampler.sample(at, access.level<float>(lane));
    case TextureMode::kQuad:
      return sampler.sample(at, quad_step(1), quad_step(2), access.level<float>(lane));
    case TextureMode::kGradient: return sampler.sample(at, gradient(0), gradient(1), 0);
    case TextureMode::kFetch:
      return sampler.fetch(
          vector([&](unsigned axis) { return access.coordinate<std::int32_t>(lane, axis); }),
          access.level<std::int32_t>(lane));
    case TextureMode::kGatherR:
    case TextureMode::kGatherG:
    case TextureMode::kGatherB:
    case TextureMode::kGatherA: break;
  }
  return sampler.gather(at, (isa::mode(access.mode()) - isa::mode(TextureMode::kGatherR)) % 4);
}

}  // namespace

void execute_texture(simt::TextureAccess& access, const Sampler::Texels& memory) {
  for (isa::LaneMask left = access.lanes(); left != 0;) {
    const unsigned first = std::countr_zero(left);
    const auto texture = stored_at<isa::TextureDescriptor>(memory(access.descriptor(first)));
    access.check(first, texture);
    const bool is_watched = access.is_watched(texture);
    const Sampler::Texels texels = [&](std::uint64_t offset) {
      const std::uint64_t address = texture.address - isa::kGlobalWindow + offset;
      if (is_watched) access.touch(first, address);
      return memory(address);
    };
    for (const unsigned lane : isa::each_bit(access.lanes_like(first))) {
      const Sampler sampler(texture, texels, access.geometry(), access.layer(lane));
      const Texel texel = sample_lane(sampler, access, lane);
      for (unsigned i = 0; i < 4; ++i) access.result[i][lane] = texel[i];
      left &= ~isa::lane_bit(lane);
    }
  }
}

}  // namespace warpglass::golden
