// One tensor core: D = A * B + C on 4x4 matrices. Sixteen dot products work side by side; the one
// at (row, column) takes that row of A and that column of B.
// Latency 4, one product a clock, never stalls. tensor_dot4 has the stages.
module tensor_core
  import wg_float_pkg::*;
#(
  localparam int Size = 4
) (
  input  logic                         clk_i,
  input  logic                         rst_ni,
  input  logic                         valid_i,
  input  logic                         half_i,  // C and D are FP16, in the elements' low halves
  input  half_t   [Size-1:0][Size-1:0] a_i,     // [row][k]
  input  half_t   [Size-1:0][Size-1:0] b_i,     // [column][k]
  input  single_t [Size-1:0][Size-1:0] c_i,     // [row][column]
  output single_t [Size-1:0][Size-1:0] d_o      // the same, four clocks after valid_i
);
  for (genvar row = 0; row < Size; row++) begin : g_row
    for (genvar column = 0; column < Size; column++) begin : g_column
      tensor_dot4 u_dot4 (
        .clk_i, .rst_ni, .valid_i, .half_i,
        .a_i (a_i[row]),
        .b_i (b_i[column]),
        .c_i (c_i[row][column]),
        .d_o (d_o[row][column])
      );
    end
  end
endmodule
