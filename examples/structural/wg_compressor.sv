// A 3:2 compressor, or carry-save adder: a row of full adders that are not chained. It turns three
// numbers into two with the same sum, modulo 2 ** Width, in the time of one full adder.
//
//     a        0 1 1 1       7
//     b        0 1 0 1       5
//     c        0 0 1 1       3
//     sum      0 0 0 1       1     each column's count of ones: its low bit,
//     carry    1 1 1 0      14     and its high bit, one place to the left
module wg_compressor #(
  parameter int Width = 48
) (
  input  logic [Width-1:0] a_i, b_i, c_i,  // c_i may come last: it passes one XOR less
  output logic [Width-1:0] sum_o, carry_o
);
  logic [Width-1:0] half_sum, majority;

  assign half_sum = a_i ^ b_i;
  assign majority = (a_i & b_i) | (half_sum & c_i);
  assign sum_o    = half_sum ^ c_i;
  assign carry_o  = majority << 1;  // a carry is worth twice its column
endmodule
