// What the shared object of a verilated design offers. It is the same for every design.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warpglass::shim {

struct PortInfo {
  const char* name;
  void* data;
  unsigned bits;
  bool is_input;
};

// A line of one of the design's sources, which are counted from 0.
struct Place {
  unsigned source = 0;
  unsigned line = 0;
};

// Whatever stops the RTL is thrown as a std::runtime_error that starts with "FILE:LINE: ".
class Model {
 public:
  virtual ~Model() = default;

  virtual std::span<const PortInfo> ports() const = 0;
  virtual void set_assertions(bool enabled) = 0;

  // Where Verilator saw circular logic; line 0 if it saw none.
  virtual Place circular_logic() const = 0;

  // Lets the inputs take effect, with the clock low.
  virtual void settle() = 0;
  // The same, and then a rising edge.
  virtual void tick() = 0;

  // The text of a VCD file, as far as it has grown since the last call. Needs a build with probes.
  virtual std::string dump() = 0;

  // In Verilator's format. Needs a build with coverage.
  virtual void write_coverage(const char* file) = 0;
};

// State that has no reset is random, or zero if `seed` is.
using MakeModel = Model*(std::int32_t seed);
inline constexpr const char* kMakeModel = "warpglass_make_model";

}  // namespace warpglass::shim
