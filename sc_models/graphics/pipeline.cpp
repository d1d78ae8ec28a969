#include "sc_models/graphics/pipeline.h"

#include <algorithm>
#include <utility>

namespace warpglass::graphics {

Pipeline::Pipeline(const Config& config, const ChipShape& chip,
                   std::span<memory::Link* const> links)
    : context_{config, {int(config.raster.tile_pixels), std::min(chip.gpcs, chip.sms)}},
      distributor_(context_, polymorphs_, rasters_) {
  for (unsigned sm = 0; sm < chip.sms; ++sm) {
    polymorphs_.emplace_back(context_, allocators_.emplace_back(sm, chip.sm, started_), *links[sm]);
  }
  for (unsigned gpc = 0; gpc < context_.tiles.engines; ++gpc) {
    std::vector<SmAllocator*> allocators;
    for (unsigned sm = gpc; sm < chip.sms; sm += chip.gpcs) allocators.push_back(&allocators_[sm]);
    rasters_.emplace_back(context_, gpc, z_cull_, std::move(allocators), rops_);
  }
  for (unsigned index = 0; index < config.rop.partitions; ++index) {
    rops_.partitions.emplace_back(context_, index, *links[chip.sms + 2 * index],
                                  *links[chip.sms + 2 * index + 1]);
  }
}

void Pipeline::start(const Clear& clear) {
  forget(clear.target.address, clear.target.bytes());
  z_cull_.note(clear);
  clear_ = &clear;
  start_rops(rop_operation(clear));
}

void Pipeline::start(const Resolve& resolve) {
  forget(resolve.to.address, resolve.to.bytes());
  start_rops(rop_operation(resolve));
}

void Pipeline::start(const DrawState& state) {
  context_.state = &state;
  if (PixelViews* views = state.draw.views; views != nullptr && state.target != nullptr) {
    const std::size_t pixels = std::size_t{state.target->width} * state.target->height;
    views->shaded.resize(pixels);
    views->z_culled.resize(pixels);
    views->engine.resize(pixels);
  }
  if (const auto& stream = state.draw.stream_output) forget(stream->address, stream->bytes);
  z_cull_.start(state, context_.config.raster.z_cull);
  distributor_.start();
  for (PolyMorph& polymorph : polymorphs_) polymorph.start();
  start_rops(rop_operation(state, context_.counts));
}

void Pipeline::forget(isa::Address address, std::uint64_t bytes) {
  z_cull_.forget(address, bytes);
  context_.clear_tags.forget(address, bytes);
}

void Pipeline::start_rops(std::unique_ptr<RopOperation> operation) {
  operation_ = std::move(operation);
  for (RopPartition& partition : rops_.partitions) partition.start(*operation_);
  context_.counts.engines.resize(rasters_.size());
  is_busy_ = true;
}

void Pipeline::supervise(Cycle now) {
  now_ = now;
  if (!distributor_.idle() || !std::ranges::all_of(rasters_, &RasterEngine::idle)) return;
  for (RopPartition& partition : rops_.partitions) partition.end_input();
  is_busy_ = !std::ranges::all_of(rops_.partitions, &RopPartition::idle);
}

void Pipeline::warp_has_exited(simt::Exchange& exchange, std::uint64_t instructions) {
  auto& warp = static_cast<ShaderWarp&>(exchange);
  Counts::Shading& counts = context_.counts.shading[static_cast<unsigned>(warp.stage())];
  ++counts.warps;
  counts.threads += warp.threads;
  counts.warp_instructions += instructions;

  SmAllocator& allocator = allocators_[warp.sm];
  if (warp.stage() == isa::Stage::kPixel) {
    const unsigned clocks = (warp.threads - 1) / context_.config.raster.export_pixels + 1;
    allocator.export_pixels(warp, clocks, now_);
    context_.counts.busy.pixel_export += clocks;
  } else {
    allocator.release(warp);
    --*warp.pending;
  }
}

Report Pipeline::finish(std::uint64_t raster_clocks, std::uint64_t rop_clocks) {
  const Counts counts = std::exchange(context_.counts, {});
  context_.state = nullptr;
  if (clear_ != nullptr && context_.config.rop.clear_tags) context_.clear_tags.note(*clear_);
  clear_ = nullptr;
  Report result = {
      .raster_clocks = raster_clocks, .rop_clocks = rop_clocks, .counts = counts.named()};
  for (const auto& [name, count] : result.counts) totals_["graphics." + name] += count;
  if (raster_clocks == 0) return result;

  const Config& config = context_.config;
  const std::uint64_t of_sms = raster_clocks * polymorphs_.size(),
                      of_engines = raster_clocks * rasters_.size();
  std::uint64_t edge_setup = 0;
  for (const Counts::Engine& engine : counts.engines) edge_setup += engine.primitives;
  result.stages = {
      {"vertex fetch", counts.busy.vertex_fetch, of_sms},
      {"tessellator", counts.busy.tessellator, of_sms},
      {"viewport", counts.busy.viewport, of_sms},
      {"edge setup", edge_setup, of_engines},
      {"rasterizer", counts.busy.stamps, of_engines * (config.raster.pixels / kStampPixels)},
      {"pixel export", counts.busy.pixel_export, of_sms},
      {"ROPs", counts.busy.rop, rop_clocks * config.rop.partitions * config.rop.units},
  };
  return result;
}

void Pipeline::report(trace::Counters& counters) const {
  for (const auto& [name, count] : totals_) counters[name] += count;
  if (context_.counts.engines.empty()) return;  // no command is in progress
  for (const auto& [name, count] : context_.counts.named()) counters["graphics." + name] += count;
}

}  // namespace warpglass::graphics
