// Shader warps, and the pipeline's account of the room for them on one SM.
#pragma once

#include <span>
#include <vector>

#include "sc_models/graphics/draw_state.h"
#include "sc_models/memory/queues.h"
#include "tb/golden/block.h"

namespace warpglass::graphics {

using memory::Cycle;

// Its records and items stay in place as more are added.
struct ShaderWarp : simt::Exchange {
  void open(const BlockShape& block_shape);

  bool has_room_for_thread() const { return threads < shape->threads; }
  bool has_room_for_item() const { return items < shape->items; }
  std::uint8_t* add_thread();
  std::uint32_t add_item(const void* bytes);  // returns its shared address

  std::uint8_t* record(unsigned thread) { return &shared[thread * shape->record_bytes]; }
  isa::Stage stage() const { return shape->shader().stage; }

  const BlockShape* shape = nullptr;
  unsigned items = 0;
  unsigned sm = 0;
  unsigned* pending = nullptr;      // but for pixels: counted down when it has exited
  Cycle ready_at = memory::kNever;  // for pixels: when the last has left the SM
};

// Shader warps are limited by the SM's warp slots, registers and shared memory, not by its blocks.
class SmAllocator {
 public:
  // The engine that runs the chip empties `started`.
  SmAllocator(unsigned sm, const SmLimits& limits, std::vector<ShaderWarp*>& started)
      : sm_(sm), free_(limits), started_(started) {}

  bool try_start(ShaderWarp& warp);
  void release(const ShaderWarp& warp);

  // Queues the warp's pixels for the SM's one way out, which they hold for `clocks`.
  void export_pixels(ShaderWarp& warp, unsigned clocks, Cycle now) {
    warp.ready_at = export_free_at_ = std::max(export_free_at_, now) + clocks;
  }

 private:
  unsigned sm_;
  SmLimits free_;
  std::vector<ShaderWarp*>& started_;
  Cycle export_free_at_ = 0;
};

}  // namespace warpglass::graphics
