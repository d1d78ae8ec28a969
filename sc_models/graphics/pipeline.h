// The whole graphics pipeline, as plain C++ that never calls SystemC: its units, and the command
// that they work on. PipelineModule clocks it in the chip, and UntimedPipeline on the functional
// engine. Either of them has the shader warps that it starts run on the SMs.
//
//   Distributor -> PolyMorph, one an SM -> Distributor -> RasterEngine, one a GPC -> RopPartition
#pragma once

#include <deque>
#include <memory>
#include <span>

#include "sc_models/graphics/distributor.h"
#include "sc_models/graphics/rop.h"

namespace warpglass::graphics {

// The chip around the pipeline. SM s is in GPC s modulo `gpcs`.
struct ChipShape {
  unsigned sms, gpcs;
  SmLimits sm;
};

// One for each PolyMorph engine, and then colour and depth for each ROP partition.
inline unsigned links_of(const Config& config, unsigned sms) {
  return sms + 2 * config.rop.partitions;
}

class Pipeline {
 public:
  Pipeline(const Config& config, const ChipShape& chip, std::span<memory::Link* const> links);

  // A command has passed check(), and stays in place until finish().
  void start(const Clear& clear);
  void start(const Resolve& resolve);
  void start(const DrawState& state);
  // Once a raster clock: sees whether the command has ended.
  void supervise(Cycle now);
  bool is_busy() const { return is_busy_; }
  // The stages' loads are given for this many clocks, if any.
  Report finish(std::uint64_t raster_clocks, std::uint64_t rop_clocks);

  // Warps that are ready to run, which the caller removes; and one that has exited.
  std::vector<ShaderWarp*>& started_warps() { return started_; }
  void warp_has_exited(simt::Exchange& exchange, std::uint64_t instructions);

  // Something else has written to these bytes.
  void forget(isa::Address address, std::uint64_t bytes);

  // Adds the counts of all commands so far, under "graphics.".
  void report(trace::Counters& counters) const;

  std::deque<PolyMorph>& polymorphs() { return polymorphs_; }
  Distributor& distributor() { return distributor_; }
  std::deque<RasterEngine>& raster_engines() { return rasters_; }
  std::deque<RopPartition>& rop_partitions() { return rops_.partitions; }

 private:
  void start_rops(std::unique_ptr<RopOperation> operation);

  Context context_;
  std::vector<ShaderWarp*> started_;
  std::deque<SmAllocator> allocators_;
  ZCull z_cull_;
  Rops rops_;
  std::deque<RasterEngine> rasters_;
  std::deque<PolyMorph> polymorphs_;
  Distributor distributor_;
  std::unique_ptr<RopOperation> operation_;
  const Clear* clear_ = nullptr;  // in progress
  bool is_busy_ = false;
  Cycle now_ = 0;
  trace::Counters totals_;  // of finished commands
};

}  // namespace warpglass::graphics
