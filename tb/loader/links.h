// An SM holds hundreds of lanes, and verilating them anew for each edit of it would take minutes.
// So each execution unit in it is verilated alone, just as the default engine has it, and the two
// are linked pin to pin. In the SM's own build a stub stands where the unit is.
//
// The stub registers the unit's inputs at each edge. The link moves them to the unit, gives that
// the same edge, and moves its outputs back. No output of a unit follows an input within a clock,
// so this is exact.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tb/loader/design.h"
#include "tb/loader/module.h"
#include "tb/loader/shim/model.h"
#include "tb/loader/sources.h"

namespace warpglass::units {

// Whether they are of the SM or of one of its blocks.
bool is_of_the_sm(const SourceList& sources);

// `text`, with a stub for each execution unit that it instantiates; and the stubs' own text.
std::string with_stubs(const std::string& text);
std::string stub_modules();

class Link {
 public:
  using MakeUnit = std::function<std::unique_ptr<Module>(const Design&, const std::string& path)>;

  // One for each stub that these pins belong to.
  static std::vector<Link> all_of(std::span<const shim::StubPin> pins, const MakeUnit& make_unit);

  // After the stub's edge. As in the default engine, a unit that holds no beat is not clocked.
  void tick() {
    if (*valid_ != 0 || beats_inside_ != 0) clock_unit();
  }

 private:
  struct Wire {
    void *to, *from;
    std::size_t bytes;
  };

  void clock_unit();

  std::unique_ptr<Module> unit_;
  std::vector<Wire> inputs_, outputs_;
  const std::uint8_t* valid_ = nullptr;
  Port valid_out_;
  unsigned beats_inside_ = 0;
};

}  // namespace warpglass::units
