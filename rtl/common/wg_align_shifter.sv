// Shifts a significand right, into line with another, and says whether it lost any ones.
// Combinational. A distance of Width or more shifts everything out.
//
// This version leaves the circuit to synthesis. examples/structural has the rows of multiplexers.
module wg_align_shifter #(
  parameter int Width        = 52,
  parameter int DistanceBits = $clog2(Width)
) (
  input  logic [Width-1:0]        value_i,
  input  logic [DistanceBits-1:0] distance_i,
  output logic [Width-1:0]        shifted_o,
  output logic                    sticky_o    // the OR of the bits that fell off
);
  // The mask is decoded from the distance beside the shift, so the sticky bit need not wait for it.
  logic [Width-1:0] kept;

  assign kept      = {Width{1'b1}} << distance_i;
  assign shifted_o = value_i >> distance_i;
  assign sticky_o  = |(value_i & ~kept);
endmodule
