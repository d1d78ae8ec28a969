#include "sc_models/graphics/formats.h"

#include <cmath>

#include "sc_models/graphics/bytes.h"

namespace warpglass::graphics {
namespace {

template <typename Number>
Texel encode_as(Format format, const std::array<Number, 4>& colour) {
  Texel texel{};
  for (unsigned i = 0; i < channels_of(format); ++i) {
    if (format == Format::kRgba8) {
      // Through a float, so that an average that should be a tie is one, and goes up.
      texel[i] = std::lround(float(saturate(colour[i]) * 255));
    } else if (format == Format::kRgba16f) {
      store(&texel[2 * i], static_cast<_Float16>(colour[i]));
    } else {
      store(&texel[4 * i], static_cast<float>(colour[i]));
    }
  }
  return texel;
}

double weigh(double value, Blend::Factor factor, unsigned channel, const WideColour& source,
             const WideColour& target) {
  using enum Blend::Factor;
  switch (factor) {
    case kZero: return 0;  // even of an infinity
    case kOne: return value;
    case kSource: return value * source[channel];
    case kOneMinusSource: return value * (1 - source[channel]);
    case kSourceAlpha: return value * source[3];
    case kOneMinusSourceAlpha: return value * (1 - source[3]);
    case kTarget: return value * target[channel];
    case kOneMinusTarget: return value * (1 - target[channel]);
    case kTargetAlpha: return value * target[3];
    case kOneMinusTargetAlpha: break;
  }
  return value * (1 - target[3]);
}

}  // namespace

Texel encode(Format format, const Colour& colour) { return encode_as(format, colour); }
Texel encode(Format format, const WideColour& colour) { return encode_as(format, colour); }

WideColour decode(Format format, const std::uint8_t* texel) {
  WideColour colour = {0, 0, 0, 1};
  for (unsigned i = 0; i < channels_of(format); ++i) {
    if (format == Format::kRgba8) {
      colour[i] = texel[i] / 255.0;
    } else if (format == Format::kRgba16f) {
      colour[i] = static_cast<double>(load<_Float16>(texel + 2 * i));
    } else {
      colour[i] = load<float>(texel + 4 * i);
    }
  }
  return colour;
}

WideColour blend(const Blend& colour_rule, const Blend& alpha_rule, const WideColour& source,
                 const WideColour& target) {
  WideColour result;
  for (unsigned i = 0; i < 4; ++i) {
    const Blend& rule = i < 3 ? colour_rule : alpha_rule;
    const double ours = weigh(source[i], rule.source, i, source, target);
    const double theirs = weigh(target[i], rule.target, i, source, target);
    switch (rule.operation) {
      case Blend::Operation::kAdd: result[i] = ours + theirs; break;
      case Blend::Operation::kSubtract: result[i] = ours - theirs; break;
      case Blend::Operation::kReverseSubtract: result[i] = theirs - ours; break;
      case Blend::Operation::kMin: result[i] = std::fmin(source[i], target[i]); break;
      case Blend::Operation::kMax: result[i] = std::fmax(source[i], target[i]); break;
    }
  }
  return result;
}

}  // namespace warpglass::graphics
