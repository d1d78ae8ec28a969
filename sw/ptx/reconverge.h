// The instructions that bring a warp's lanes together again, in each of the two mechanisms.
#pragma once

#include <memory>

#include "base/isa/target.h"
#include "sw/ptx/listing.h"
#include "sw/ptx/regions.h"

namespace warpglass::ptx {

// The assembler tells it of each step through a routine, and it adds what that step needs. A join
// is named by its block.
class Reconverger {
 public:
  struct Context {
    const Routine& routine;
    const Regions& regions;
    Listing& listing;
    Label first_block;
    std::uint8_t frame;          // the register that holds its address
    std::uint32_t& frame_bytes;  // what must be saved is placed here at once
    bool is_kernel;
  };
  static std::unique_ptr<Reconverger> create(isa::Divergence mechanism, const Context& context);
  virtual ~Reconverger() = default;

  // Around a function's body. They may use the link register.
  virtual void enter_function() = 0;
  virtual void leave_function() = 0;

  // Just before the block's own label, and just after it.
  virtual void before_block(BlockId /*block*/) {}
  virtual void start_block(BlockId /*block*/) {}

  virtual void open(BlockId join) = 0;
  // Lanes go to the innermost open join. `is_next`: it follows, and none has a guard.
  virtual void meet(BlockId join, isa::Predicate guard, bool is_next) = 0;
  // Whether lanes must do something as they leave open joins for good, and that.
  virtual bool abandons_joins() const = 0;
  virtual void abandon(BlockId /*join*/) {}
  // Whether before_block() adds code, which other lanes must jump over.
  virtual bool has_entrance(BlockId /*block*/) const { return false; }

  // Around a call whose lanes may go to different functions.
  virtual void open_call(BlockId block) = 0;
  virtual void close_call(BlockId block) = 0;
};

}  // namespace warpglass::ptx
