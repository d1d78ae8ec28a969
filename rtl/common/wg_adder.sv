// An adder with a carry in and a carry out. Combinational.
//
// This version leaves the circuit to synthesis, which can use an FPGA's carry chain.
// examples/structural has a parallel-prefix one.
module wg_adder #(
  parameter int Width = 32
) (
  input  logic [Width-1:0] a_i, b_i,
  input  logic             carry_i,
  output logic [Width-1:0] sum_o,
  output logic             carry_o
);
  assign {carry_o, sum_o} = {1'b0, a_i} + {1'b0, b_i} + (Width + 1)'(carry_i);
endmodule
