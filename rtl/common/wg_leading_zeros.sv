// Counts the zeros above a value's highest one; Width if there is none. Combinational.
module wg_leading_zeros #(
  parameter  int Width     = 32,  // up to 64
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     value_i,
  output logic [CountBits-1:0] count_o
);
  assign count_o = CountBits'(lzc_pkg::leading_zeros64(64'({value_i, 1'b1, 64'b0} >> Width + 1)));
endmodule
