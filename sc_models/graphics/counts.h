// What the pipeline counts. docs/graphics.md says what each count means.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/support/counters.h"

namespace warpglass::graphics {

inline constexpr unsigned kShaderStages = 5;

struct Traffic {
  std::uint64_t read_bytes = 0, write_bytes = 0;
};

struct Counts {
  struct Primitives {
    std::uint64_t in = 0, tessellated = 0, emitted = 0, streamed = 0;
    std::uint64_t invalid = 0, outside = 0, clipped = 0;
    std::uint64_t set_up = 0, culled = 0, degenerate = 0, rasterized = 0;
  };
  struct Shading {
    std::uint64_t threads = 0, warps = 0, warp_instructions = 0;
  };
  struct Engine {
    std::uint64_t primitives = 0, pixels = 0;
  };
  // Clocks of its own domain for which a unit was busy, summed over all of its kind.
  struct Busy {
    std::uint64_t vertex_fetch = 0, tessellator = 0, viewport = 0, pixel_export = 0;
    std::uint64_t stamps = 0, rop = 0;
  };

  Primitives primitives;
  std::uint64_t patches_dropped = 0;
  std::uint64_t tiles_tested = 0, tiles_rejected = 0;
  std::uint64_t quads_shaded = 0, pixels_shaded = 0, pixels_killed = 0;
  std::uint64_t samples_tested = 0, samples_passed = 0;
  std::array<Shading, kShaderStages> shading;  // by isa::Stage
  std::vector<Engine> engines;
  Traffic vertex, depth, colour;
  Busy busy;

  trace::Counters named() const;
};

}  // namespace warpglass::graphics
