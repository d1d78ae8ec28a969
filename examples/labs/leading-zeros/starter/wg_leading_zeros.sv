// Counts the zeros above a value's highest one; Width if there is none. Combinational.
module wg_leading_zeros #(
  parameter  int Width     = 32,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     value_i,
  output logic [CountBits-1:0] count_o
);
  assign count_o = value_i[Width-1] ? '0 : CountBits'(1);  // yours to write
endmodule
