// The checks in a source, in the form that Verilator checks most cheaply.
#pragma once

#include <string>
#include <string_view>

namespace warpglass::units {

// Verilator copies each signal of a property on every clock, and so has to compute them all.
// Within one clock the two forms below mean the same, and the second costs nothing in an idle
// stage.
//
//   rule: assert property (@(posedge clk_i) disable iff (!rst_ni) enable && a |-> b);
//   always @(posedge clk_i) if (enable) if (a) if (!(b)) if (rst_ni) rule: assert (0);
//
// Any other assertion is left alone, and each line keeps its number.
std::string with_immediate_assertions(std::string_view text);

// Verilator checks a `unique case` whenever its selector may have changed, even in an idle stage.
// Lint has proved as much of the project's own, whose items are constants.
std::string without_unique(std::string text);

}  // namespace warpglass::units
