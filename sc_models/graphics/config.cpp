// The graphics pipeline's keys: for each its name, default, range, unit and meaning.
//
// The defaults are GF100's. The rates and the number of ROPs are published; sizes and delays are
// choices.
#include "sc_models/graphics/config.h"

namespace warpglass::graphics {

void bind(Settings& keys, Config& config) {
  const std::string clocks = "raster clocks";

  Config::PolyMorph& polymorph = config.polymorph;
  // A strip of them fits two warps.
  keys.number("polymorph.batch_primitives", polymorph.batch_primitives, 60, {1, 1024}, "primitives",
              "Dealt to one PolyMorph engine at a time; they share their shaded vertices");
  keys.number("polymorph.batches", polymorph.batches, 12, {1, 64}, "batches",
              "That an engine works on at once");
  keys.number("polymorph.queue_primitives", polymorph.queue_primitives, 256, {1, 4096},
              "primitives", "Finished ones that an engine holds until their turn comes");
  keys.number("polymorph.tessellator_clocks", polymorph.tessellator_clocks, 4, {1, 1024}, clocks,
              "For each triangle or line that the tessellator makes");
  // A choice.
  keys.number("polymorph.primitive_clocks", polymorph.primitive_clocks, 2, {1, 1024}, clocks,
              "For a primitive's viewport transform and attribute setup");
  keys.number("polymorph.clip_clocks", polymorph.clip_clocks, 16, {0, 1024}, clocks,
              "More, for a primitive that must be cut");

  Config::Raster& raster = config.raster;
  keys.choice("raster.clock", raster.clock, "scheduler", {"scheduler", "core"},
              "The clock of the raster and PolyMorph engines");
  keys.number("raster.pixels", raster.pixels, 8, {8, 64, true}, "pixels",
              "That a raster engine covers in a clock, with all their samples");
  keys.number("raster.tile_pixels", raster.tile_pixels, 16, {4, 256, true}, "pixels",
              "The side of the screen tiles that are dealt to the raster engines");
  keys.number("raster.queue_primitives", raster.queue_primitives, 256, {1, 4096}, "primitives",
              "That may wait for an engine's edge setup");
  keys.flag("raster.z_cull", raster.z_cull, true,
            "Reject hidden tiles of 4 x 4 pixels before shading");
  keys.number("raster.flush_clocks", raster.flush_clocks, 64, {1, 4096}, clocks,
              "How long a warp that is not full waits for another quad");
  keys.number("raster.export_pixels", raster.export_pixels, 2, {1, 32}, "pixels",
              "Shaded pixels that leave an SM in a raster clock");

  Config::Rop& rop = config.rop;
  keys.number("rop.partitions", rop.partitions, 6, {1, 64}, "partitions",
              "Groups of ROPs, each with a colour cache and a depth cache");
  keys.number("rop.units", rop.units, 8, {1, 64}, "ROPs",
              "In a partition; each takes 32 bits of colour in a core clock");
  keys.number("rop.queue_quads", rop.queue_quads, 512, {1, 4096}, "quads",
              "That may wait in a partition for their lines");
  keys.number("rop.cache_lines", rop.cache_lines, 128, {32, 1024}, "lines",
              "In each of a partition's caches");
  keys.flag("rop.clear_tags", rop.clear_tags, true,
            "Do not read sectors of a target that are still as they were cleared");
  keys.number("rop.latency_clocks", rop.latency_clocks, 20, {2, 10000}, "core clocks",
              "Fixed delay of a ROP's round trip to the L2, on top of the crossbar's");
}

}  // namespace warpglass::graphics
