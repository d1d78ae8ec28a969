// The source as Verilator runs it, behind the same single-bit ports as its netlists.
#pragma once

#include <memory>
#include <vector>

#include "tb/loader/rtl_module.h"
#include "tools/synthesis/stimulus.h"

namespace warpglass::synthesis {

// One instance for each run. State starts at zero, and assertions are off.
class SourceModel {
 public:
  // It adds variants to the tree, which no other thread may use meanwhile.
  SourceModel(units::SourceTree& tree, const Yosys& yosys, const Netlist& elaborated);

  // With new instances. Unless `at_zero`, their state and each 'x are random.
  void restart(bool at_zero);

  void drive(const Stimulus& stimulus);

  // The bits of all the outputs, in the netlist's order.
  std::vector<Runs> outputs() const;

 private:
  struct Copy {
    std::unique_ptr<units::RtlModule> module;
    units::Port in, out;
  };

  units::LoadedDesign design_;
  std::vector<Copy> copies_;
  std::string top_;
  unsigned input_bits_ = 0, output_bits_ = 0;
};

}  // namespace warpglass::synthesis
