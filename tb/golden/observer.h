// What the golden simulator tells whoever watches a block. An observer changes no register and no
// memory, but it may throw a Fault. tb/monitor is one; this class itself ignores everything.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/isa/texture.h"
#include "base/simt/access.h"
#include "base/simt/program.h"

namespace warpglass::simt {

class Block;
class Warp;
class WrittenBytes;

// Lanes of a warp, at an instruction.
struct Party {
  Warp* warp = nullptr;
  const Decoded* instruction = nullptr;
  isa::LaneMask lanes = 0;
};

// The first and last byte that a warp's access reaches, if one allocation or space holds them all.
struct Extent {
  std::uint64_t first = 1, last = 0;
  const WrittenBytes* allocation = nullptr;

  bool is_known() const { return first <= last; }
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_start(Block& /*block*/) {}

  // These two would come with every instruction, so they come only after Warp::trace(true).
  virtual void on_issue(Warp& /*warp*/) {}
  virtual void on_operands(const Warp& /*warp*/, const Decoded& /*instruction*/,
                           const isa::Operands& /*operands*/) {}

  // Before memory is reached.
  virtual void on_access(const Party& /*party*/, const Access& /*access*/,
                         const Extent& /*extent*/) {}
  // A read lies just outside its space, which is no fault.
  virtual void on_stray_read(const Party& /*party*/, const std::function<std::string()>& /*what*/) {
  }
  virtual void on_texture(const Party& /*party*/, const isa::TextureDescriptor& /*texture*/) {}
  virtual void on_watched_texel(const Party& /*party*/, std::uint64_t /*address*/) {}

  // Before a SHFL, VOTE, MATCH, WARPSYNC or BRDIV. `masks` holds the partners that each lane names.
  virtual void on_collective(const Party& /*party*/, const isa::Row& /*masks*/) {}
  // `is_for_all`: the barrier waits for the whole block. `warps` has one bit a warp.
  virtual void on_barrier(const Party& /*party*/, unsigned /*id*/, bool /*is_for_all*/) {}
  virtual void on_release(unsigned /*id*/, std::uint32_t /*warps*/, bool /*is_for_all*/) {}
  virtual void on_exit(const Party& /*party*/) {}

  virtual void on_backward_jump(const Warp& /*warp*/) {}
  virtual void on_clock_read(const Warp& /*warp*/) {}
  // None of the warp's lanes can run: all have exited, or wait.
  virtual void on_stop(Warp& /*warp*/) {}
};

}  // namespace warpglass::simt
