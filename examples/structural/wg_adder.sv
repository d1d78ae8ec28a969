// A parallel-prefix adder, with a carry in and a carry out. Combinational.
//
//     a, b --> half adders --> prefix tree --> carries --> XOR --> sum
//                   |                             ^         ^
//                   |                          carry in     |
//                   +---------------------------------------+
//
// No carry waits for the one before it, so the depth grows with the logarithm of the width.
module wg_adder #(
  parameter int Width = 32
) (
  input  logic [Width-1:0] a_i, b_i,
  input  logic             carry_i,
  output logic [Width-1:0] sum_o,
  output logic             carry_o
);
  logic [Width-1:0] half_sum, generates, propagates;
  logic [Width-1:0] carries;  // into each bit

  assign half_sum = a_i ^ b_i;

  wg_prefix_tree #(.Width(Width)) u_tree (
    .generates_i(a_i & b_i), .propagates_i(half_sum),
    .generates_o(generates), .propagates_o(propagates)
  );

  assign {carry_o, carries} = {generates | (propagates & {Width{carry_i}}), carry_i};
  assign sum_o              = half_sum ^ carries;
endmodule
