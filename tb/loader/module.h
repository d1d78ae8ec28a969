// One instance of a verilated module, whatever its ports and parameters.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tb/loader/port.h"

namespace warpglass::units {

// A port, register or wire. Each member of a struct is a signal of its own.
struct Signal {
  std::string name;   // from the top module down, as in "g_lane[0].u_fma.s2_q.sticky"
  std::string value;  // in binary, highest bit first, as long as the signal is wide
};

// The module drives clk_i and rst_ni, where there are such ports. All other inputs start as zero.
class Module {
 public:
  virtual ~Module() = default;

  // The instance and its module, for messages: "sm0.fp32_1 (fp32_unit)".
  virtual const std::string& name() const = 0;

  // A port that is missing, or of another width or direction, is an InputError at the RTL's own
  // file and line.
  virtual Port input(std::string_view port, unsigned bits) = 0;
  virtual Port output(std::string_view port, unsigned bits) = 0;

  // Throws the same for a port that nobody has asked for, and so nobody would drive or read.
  virtual void require_all_inputs_driven() const = 0;

  // One rising edge; the outputs then hold what follows it. Throws RtlError for a failed assertion,
  // $finish, $stop, or logic that does not settle.
  virtual void tick() = 0;

  // Lets the inputs reach the outputs without an edge. Throws as tick() does.
  virtual void settle() = 0;

  // Every signal, as it is now. Needs a design that was built with probes.
  virtual const std::vector<Signal>& probe() = 0;
};

}  // namespace warpglass::units
