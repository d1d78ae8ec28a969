// Counts the zeros above a value's highest one; Width if there is none. Combinational.
//
// The tree takes a power of two of bits, so ones fill the places below the value. The first of
// them also ends the count of a value that is all zeros.
module wg_leading_zeros #(
  parameter  int Width     = 32,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     value_i,
  output logic [CountBits-1:0] count_o
);
  localparam int Fill = 2 ** CountBits - Width;

  logic unused_has_one;

  wg_zeros_tree #(.Levels(CountBits)) u_tree (
    .value_i({value_i, {Fill{1'b1}}}), .has_one_o(unused_has_one), .count_o
  );
endmodule
