#include "sc_models/graphics/shader_warp.h"

#include <cstring>

namespace warpglass::graphics {

void ShaderWarp::open(const BlockShape& block_shape) {
  shape = &block_shape;
  threads = items = 0;
  ready_at = memory::kNever;
  shared.reserve(shape->shared_bytes());
  shared.assign(shape->items == 0 ? 0 : shape->items_offset(), 0);
}

std::uint8_t* ShaderWarp::add_thread() {
  if (shape->items == 0) shared.resize(shared.size() + shape->record_bytes);
  return record(threads++);
}

std::uint32_t ShaderWarp::add_item(const void* bytes) {
  const std::size_t address = shared.size();
  shared.resize(address + shape->item_bytes);
  std::memcpy(&shared[address], bytes, shape->item_bytes);
  ++items;
  return address;
}

bool SmAllocator::try_start(ShaderWarp& warp) {
  if (free_.warps == 0 || free_.registers < warp.shape->registers ||
      free_.shared_bytes < warp.shared.size()) {
    return false;
  }
  --free_.warps;
  free_.registers -= warp.shape->registers;
  free_.shared_bytes -= warp.shared.size();
  warp.sm = sm_;
  started_.push_back(&warp);
  return true;
}

void SmAllocator::release(const ShaderWarp& warp) {
  ++free_.warps;
  free_.registers += warp.shape->registers;
  free_.shared_bytes += warp.shared.size();
}

}  // namespace warpglass::graphics
