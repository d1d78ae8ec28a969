// Texel formats, and the three sums: over a level's texels, over two levels, and over probes.
#include "sc_models/sm/texture_filter.h"

#include <cmath>

namespace warpglass::memory {
namespace {

using isa::Channel;
using Colour = std::array<std::uint32_t, 4>;

constexpr std::uint32_t kFloatOne = 0x3f80'0000, kFloatNan = 0x7fff'ffff;

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

std::uint32_t widen_half(std::uint32_t half) {
  const std::uint32_t sign = (half & 0x8000) << 16, size = half & 0x7fff;
  if (size >= 0x7c00) return size == 0x7c00 ? sign | 0x7f80'0000 : kFloatNan;
  if (size < 0x400) return sign | bits_of(static_cast<float>(size) * 0x1p-24F);
  return sign | ((size << 13) + ((127 - 15) << 23));
}

std::uint32_t linear_from_srgb(std::uint32_t byte) {
  static const auto table = [] {
    std::array<std::uint32_t, 256> values;
    for (unsigned i = 0; i < values.size(); ++i) {
      const double c = i / 255.0;
      values[i] = bits_of(float(c > 0.04045 ? std::pow((c + 0.055) / 1.055, 2.4) : c / 12.92));
    }
    return values;
  }();
  return table[byte];
}

class Accumulator {
 public:
  void add(const Colour& colour, std::uint32_t weight) {
    for (unsigned i = 0; i < 4; ++i) sums_[i] += double{std::bit_cast<float>(colour[i])} * weight;
    weights_ += weight;
  }
  Colour result() const {
    Colour colour;
    for (unsigned i = 0; i < 4; ++i) {
      colour[i] = std::isnan(sums_[i]) ? kFloatNan : bits_of(float(sums_[i] / weights_));
    }
    return colour;
  }

 private:
  std::array<double, 4> sums_ = {-0.0, -0.0, -0.0, -0.0};
  std::uint32_t weights_ = 0;
};

// Takes the taps in the order in which they were planned.
class TapReader {
 public:
  TapReader(const TexturePlan& plan, const RawTexel* texels, const isa::TextureDescriptor& texture)
      : tap_(plan.taps.data()),
        texel_(texels),
        texture_(texture),
        bits_(8 * texture.channel_bytes()),
        gives_floats_(texture.gives_floats()) {}

  Colour gather(unsigned channel) {
    Colour colour;
    for (std::uint32_t& corner : colour) corner = next()[channel];
    return colour;
  }

  Colour sample(const LanePlan& plan) {
    if (plan.probes == 1) return probe(plan.far_weight);
    Accumulator sum;
    for (unsigned i = 0; i < plan.probes; ++i) sum.add(probe(plan.far_weight), 1);
    return sum.result();
  }

 private:
  Colour probe(unsigned far_weight) {
    if (far_weight == 0) return level();
    Accumulator sum;
    sum.add(level(), 256 - far_weight);
    sum.add(level(), far_weight);
    return sum.result();
  }

  Colour level() {
    if (tap_->weight == 0) return next();
    for (Accumulator sum;;) {
      const Tap& tap = *tap_;
      sum.add(next(), tap.weight);
      if (tap.ends_level) return sum.result();
    }
  }

  Colour next() {
    const Tap::Source source = tap_++->source;
    if (source != Tap::kMemory) return source == Tap::kBorder ? texture_.border : Colour{};
    const RawTexel& raw = *texel_++;
    Colour colour = {0, 0, 0, gives_floats_ ? kFloatOne : 1};
    for (unsigned i = 0; i < texture_.channels; ++i) {
      const unsigned position = i * bits_;
      colour[i] = convert(raw[position / 32] << (32 - bits_ - position % 32), i == 3);
    }
    return colour;
  }

  // `field` has the channel in its highest bits.
  std::uint32_t convert(std::uint32_t field, bool is_alpha) const {
    const std::uint32_t plain = field >> (32 - bits_);
    switch (texture_.channel) {
      case Channel::kU8:
        if (gives_floats_ && texture_.is_srgb && !is_alpha) return linear_from_srgb(plain);
        [[fallthrough]];
      case Channel::kU16:
        return gives_floats_ ? bits_of(float(plain) / float((1U << bits_) - 1)) : plain;
      case Channel::kS8:
      case Channel::kS16: {
        const std::int32_t value = static_cast<std::int32_t>(field) >> (32 - bits_);
        const std::int32_t most = (1 << (bits_ - 1)) - 1;
        return gives_floats_ ? bits_of(float(std::max(value, -most)) / float(most)) : value;
      }
      case Channel::kF16: return widen_half(plain);
      case Channel::kU32:
      case Channel::kS32:
      case Channel::kF32: break;
    }
    return plain;
  }

  const Tap* tap_;
  const RawTexel* texel_;
  const isa::TextureDescriptor& texture_;
  const unsigned bits_;
  const bool gives_floats_;
};

}  // namespace

void filter_taps(const TexturePlan& plan, std::span<const RawTexel> texels,
                 const isa::TextureDescriptor& texture, isa::LaneMask lanes,
                 simt::TextureAccess& access) {
  TapReader reader(plan, texels.data(), texture);
  const int gathered = int(access.mode()) - int(isa::TextureMode::kGatherR);
  for (const unsigned lane : isa::each_bit(lanes)) {
    const Colour colour =
        gathered >= 0 ? reader.gather(gathered % 4) : reader.sample(plan.lanes[lane]);
    for (unsigned i = 0; i < 4; ++i) access.result[i][lane] = colour[i];
  }
}

}  // namespace warpglass::memory
