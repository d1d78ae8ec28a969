// The arithmetic blocks that a student can replace, rtl/common/wg_*.sv, at pin level.
//
// A block has parameters, and must be right for each set of them that a unit uses. So that one
// build serves them all, its bench drives a harness: a generated module that holds one instance for
// each shape, side by side, and does nothing but bring their ports out.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "tb/loader/design.h"
#include "tb/loader/module.h"

namespace warpglass::units {

// FP64's product and sum are over 100 bits wide.
__extension__ using Wide = unsigned __int128;

// Of a shape's inputs or outputs, in their order.
using BlockValues = std::array<Wide, 3>;

struct BlockShape {
  struct Named {
    std::string_view name;
    unsigned number;  // a parameter's value, or a port's width
  };
  std::vector<Named> parameters, inputs, outputs;

  // ".Width(52), .DistanceBits(6)"
  std::string overrides() const;
};

struct ArithmeticBlock {
  std::string module;
  bool is_clocked;  // it has clk_i and valid_i too, and a latency of 1
  std::vector<BlockShape> shapes;

  Design harness() const { return {module + "_harness", {}}; }
  std::string harness_text() const;
};

const std::vector<ArithmeticBlock>& blocks();

// By its module's name, with or without "wg_". Null if there is none.
const ArithmeticBlock* block_named(std::string_view name);

// One instance in a running harness.
class BlockPins {
 public:
  BlockPins(Module& harness, const ArithmeticBlock& block, std::size_t shape);

  void drive(const BlockValues& inputs) const;
  BlockValues read() const;

 private:
  std::vector<Port> inputs_, outputs_;
};

}  // namespace warpglass::units
