#include "sc_models/graphics/rop_operation.h"

#include <bit>

#include "sc_models/graphics/bytes.h"
#include "sc_models/graphics/formats.h"

namespace warpglass::graphics {
namespace {

// A ROP takes 32 bits a clock.
unsigned clocks_a_sample(Format format) { return bytes_of(format) / 4; }

Box whole(const Surface& surface) { return {0, 0, int(surface.width), int(surface.height)}; }

// CSAA: which stored sample lends each extra one its colour. A pointer is kept as its difference
// from the nearest, so that zeros are a cleared pixel.
class Pointers {
 public:
  explicit Pointers(const SamplePattern& pattern) : pattern_(pattern) {
    for (unsigned sample = 0; sample < pattern.count; ++sample) {
      home_[sample] = pattern.nearest(sample, pattern.stored_mask);
    }
  }

  unsigned get(const PixelBytes& bytes, unsigned sample) const {
    return (*bytes.at(sample / 2) >> sample % 2 * 4 ^ home_[sample]) & (pattern_.stored - 1);
  }

  // A primitive covers these samples, and its colour has gone into the `written` ones.
  void update(const PixelBytes& bytes, SampleMask covered, SampleMask written) const {
    const SampleMask hidden = covered & ~written, untouched = pattern_.stored_mask & ~written;
    std::array<std::uint8_t, kMaxSamples / 2> packed{};
    for (unsigned sample = pattern_.stored; sample < pattern_.count; ++sample) {
      unsigned target = get(bytes, sample);
      if (isa::has_lane(covered, sample)) {
        // With no depth of its own, it is hidden if the sample that it points at was.
        if (!isa::has_lane(hidden, target)) target = pattern_.nearest(sample, written);
      } else if (isa::has_lane(written, target) && untouched != 0) {
        target = pattern_.nearest(sample, untouched);
      }
      packed[sample / 2] |= (target ^ home_[sample]) << sample % 2 * 4;
    }
    bytes.write(0, packed.data(), pattern_.count / 2);
  }

 private:
  const SamplePattern& pattern_;
  std::array<unsigned, kMaxSamples> home_{};
};

class ClearOperation final : public RopOperation {
 public:
  explicit ClearOperation(const Clear& clear) : target_(clear.target) {
    sweep = whole(target_);
    add_planes(target_, target_.format == Format::kR32f, false, false);
    const Texel texel = encode(target_.format, clear.value);
    for (unsigned i = 0; i < planes[0].pixel_bytes; ++i)
      pixel_[i] = texel[i % bytes_of(target_.format)];
  }

  unsigned apply(const Quad& /*quad*/, unsigned /*pixel*/, const PixelBytes* bytes) override {
    constexpr Texel kZeros{};
    bytes[0].write(0, pixel_.data(), planes[0].pixel_bytes);
    if (target_.extra_samples != 0) bytes[1].write(0, kZeros.data(), target_.pointer_bytes());
    return target_.samples * clocks_a_sample(target_.format);
  }

 private:
  const Surface& target_;
  memory::LineData pixel_{};
};

class ResolveOperation final : public RopOperation {
 public:
  explicit ResolveOperation(const Resolve& resolve)
      : from_(resolve.from),
        to_(resolve.to),
        pattern_(from_.samples, from_.extra_samples),
        pointers_(pattern_) {
    sweep = whole(to_);
    add_planes(to_, false, false, false);
    add_planes(from_, false, true, true);
  }

  unsigned apply(const Quad& /*quad*/, unsigned /*pixel*/, const PixelBytes* bytes) override {
    std::array<unsigned, kMaxStoredSamples> weights;
    weights.fill(1);
    for (unsigned sample = pattern_.stored; sample < pattern_.count; ++sample) {
      ++weights[pointers_.get(bytes[2], sample)];
    }
    WideColour mean{};
    for (unsigned sample = 0; sample < pattern_.stored; ++sample) {
      const WideColour colour = decode(from_.format, bytes[1].at(sample * bytes_of(from_.format)));
      for (unsigned i = 0; i < 4; ++i) mean[i] += colour[i] * weights[sample] / pattern_.count;
    }
    bytes[0].write(0, encode(to_.format, mean).data(), bytes_of(to_.format));
    return from_.samples * clocks_a_sample(from_.format);
  }

 private:
  const Surface &from_, &to_;
  const SamplePattern pattern_;
  const Pointers pointers_;
};

bool passes(Compare test, float ours, float theirs) {
  switch (test) {
    case Compare::kNever: return false;
    case Compare::kLess: return ours < theirs;
    case Compare::kEqual: return ours == theirs;
    case Compare::kLessEqual: return ours <= theirs;
    case Compare::kGreater: return ours > theirs;
    case Compare::kNotEqual: return ours != theirs;
    case Compare::kGreaterEqual: return ours >= theirs;
    case Compare::kAlways: break;
  }
  return true;
}

// The depth test, and then each colour target.
class MergeOperation final : public RopOperation {
 public:
  MergeOperation(const DrawState& state, Counts& counts)
      : state_(state), draw_(state.draw), counts_(counts), pointers_(state.pattern) {
    if (draw_.depth) add_planes(*draw_.depth, true, draw_.depth_test != Compare::kAlways, false);
    if (draw_.pixel && (draw_.write_mask & 0xf) != 0) colours_ = draw_.colours;
    for (const Surface& colour : colours_) {
      add_planes(colour, false, blends(), true);
      colour_clocks_ += clocks_a_sample(colour.format);
    }
  }

  unsigned apply(const Quad& quad, unsigned pixel, const PixelBytes* bytes) override {
    const SampleMask covered = quad.coverage[pixel], tested = covered & state_.pattern.stored_mask;
    const SampleMask passed =
        draw_.depth ? test_depth(quad.depth[pixel], tested, *bytes++) : tested;
    const unsigned tested_count = std::popcount(tested), passed_count = std::popcount(passed);
    counts_.samples_tested += tested_count;
    counts_.samples_passed += passed_count;
    if (passed == 0) return tested_count;

    for (unsigned i = 0; i < colours_.size(); ++i) {
      write_colour(colours_[i].format, quad.colours[pixel][i], passed, *bytes++);
      if (colours_[i].extra_samples != 0) pointers_.update(*bytes++, covered, passed);
    }
    if (draw_.views != nullptr) {
      draw_.views->engine[quad.y_of(pixel) * state_.target->width + quad.x_of(pixel)] =
          quad.engine + 1;
    }
    return tested_count + passed_count * (std::max(colour_clocks_, 1U) - 1);
  }

 private:
  bool blends() const { return draw_.blend || draw_.blend_alpha; }

  SampleMask test_depth(const std::array<float, kMaxStoredSamples>& depths, SampleMask samples,
                        const PixelBytes& bytes) const {
    SampleMask passed = 0;
    for (const unsigned sample : isa::each_bit(samples)) {
      if (!passes(draw_.depth_test, depths[sample], load<float>(bytes.at(4 * sample)))) continue;
      passed |= 1U << sample;
      if (draw_.depth_write) bytes.write(4 * sample, &depths[sample], 4);
    }
    return passed;
  }

  void write_colour(Format format, const Colour& colour, SampleMask samples,
                    const PixelBytes& bytes) const {
    const unsigned size = bytes_of(format), channel_size = size / channels_of(format);
    const unsigned all_channels = isa::first_lanes(channels_of(format)),
                   channels = draw_.write_mask & all_channels;
    Texel texel = blends() ? Texel{} : encode(format, colour);
    for (const unsigned sample : isa::each_bit(samples)) {
      if (blends()) texel = blended(format, colour, bytes.at(sample * size));
      if (channels == all_channels) {
        bytes.write(sample * size, texel.data(), size);
        continue;
      }
      for (const unsigned channel : isa::each_bit(channels)) {
        bytes.write(sample * size + channel * channel_size, &texel[channel * channel_size],
                    channel_size);
      }
    }
  }

  Texel blended(Format format, const Colour& colour, const std::uint8_t* old) const {
    WideColour source;
    for (unsigned i = 0; i < 4; ++i)
      source[i] = format == Format::kRgba8 ? saturate(colour[i]) : colour[i];
    const Blend rule = draw_.blend.value_or(Blend{});
    return encode(format,
                  blend(rule, draw_.blend_alpha.value_or(rule), source, decode(format, old)));
  }

  const DrawState& state_;
  const Draw& draw_;
  Counts& counts_;
  const Pointers pointers_;
  std::span<const Surface> colours_;  // that are written
  unsigned colour_clocks_ = 0;
};

}  // namespace

void RopOperation::add_planes(const Surface& surface, bool is_depth, bool is_read,
                              bool reads_pointers) {
  const std::uint64_t start = surface.address - isa::kGlobalWindow;
  planes.push_back(
      {start, surface.pitch(), surface.samples * bytes_of(surface.format), is_depth, is_read});
  if (surface.extra_samples == 0) return;
  planes.push_back({start + surface.pitch() * surface.height, surface.pointer_pitch(),
                    surface.pointer_bytes(), is_depth, reads_pointers});
}

std::unique_ptr<RopOperation> rop_operation(const Clear& clear) {
  return std::make_unique<ClearOperation>(clear);
}
std::unique_ptr<RopOperation> rop_operation(const Resolve& resolve) {
  return std::make_unique<ResolveOperation>(resolve);
}
std::unique_ptr<RopOperation> rop_operation(const DrawState& state, Counts& counts) {
  return std::make_unique<MergeOperation>(state, counts);
}

}  // namespace warpglass::graphics
