// Adds or subtracts two magnitudes, as floating point needs it: the result is a magnitude too, with
// its sign beside it, and with the count of its leading zeros. Latency 1.
//
//     a + b, or a - b ---+
//                        +--> whichever is not negative --> register --> count the zeros
//     b - a -------------+
//
// Two adders side by side are quicker than one and then a negation, which would be a second chain
// of carries. examples/structural has a version that anticipates the count, beside the adders.
module wg_magnitude_adder #(
  parameter  int Width     = 52,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic                 clk_i,
  input  logic                 valid_i,      // without it the outputs keep their values
  input  logic [Width-1:0]     a_i, b_i,     // the top bit of each is 0, so a sum always fits
  input  logic                 subtract_i,
  output logic [Width-1:0]     magnitude_o,  // a + b, or |a - b|
  output logic                 negative_o,   // b was subtracted, and was the greater
  output logic [CountBits-1:0] zeros_o       // leading zeros of magnitude_o
);
  logic [Width-1:0] forward, backward, magnitude_d;
  logic             negative_d, unused_forward_carry, unused_backward_carry;

  // To subtract is to add the inverse and one.
  wg_adder #(.Width(Width)) u_forward (
    .a_i, .b_i(subtract_i ? ~b_i : b_i), .carry_i(subtract_i),
    .sum_o(forward), .carry_o(unused_forward_carry)
  );

  wg_adder #(.Width(Width)) u_backward (
    .a_i(b_i), .b_i(~a_i), .carry_i(1'b1), .sum_o(backward), .carry_o(unused_backward_carry)
  );

  assign negative_d  = subtract_i && forward[Width-1];
  assign magnitude_d = negative_d ? backward : forward;

  always_ff @(posedge clk_i) if (valid_i) begin
    magnitude_o <= magnitude_d;
    negative_o  <= negative_d;
  end

  wg_leading_zeros #(.Width(Width)) u_zeros (.value_i(magnitude_o), .count_o(zeros_o));

`ifndef SYNTHESIS
  terms_leave_room_for_a_carry: assert property (@(posedge clk_i)
    valid_i |-> !a_i[Width-1] && !b_i[Width-1]);
`endif
endmodule
