// The protocol that every execution unit keeps, as assertions. It makes no hardware.
// It watches the valid bit and the tag. Each unit asserts that its lanes keep step with those.
module wg_unit_checks
  import unit_pkg::*;
#(
  parameter int Depth = 4
) (
  input logic clk_i, rst_ni,
  input logic beat_valid_i,    // the unit's valid_i
  input tag_t beat_tag_i,      // its tag_i
  input logic result_valid_i,  // its valid_o
  input tag_t result_tag_i     // its tag_o
);
`ifndef SYNTHESIS
  // Until Depth clocks after a reset, $past looks at beats that the reset has thrown away.
  int   clocks_q;
  logic filled;

  assign filled = clocks_q == Depth;

  always_ff @(posedge clk_i)
    if (!rst_ni)      clocks_q <= 0;
    else if (!filled) clocks_q <= clocks_q + 1;

  reset_empties_the_pipeline: assert property (@(posedge clk_i) disable iff (!rst_ni)
    !filled |-> !result_valid_i);

  every_beat_gives_a_result: assert property (@(posedge clk_i) disable iff (!rst_ni)
    filled && $past(beat_valid_i, Depth) |-> result_valid_i);

  no_result_without_a_beat: assert property (@(posedge clk_i) disable iff (!rst_ni)
    filled && result_valid_i |-> $past(beat_valid_i, Depth));

  tag_comes_back_with_its_result: assert property (@(posedge clk_i) disable iff (!rst_ni)
    result_valid_i |-> result_tag_i == $past(beat_tag_i, Depth));
`endif
endmodule
