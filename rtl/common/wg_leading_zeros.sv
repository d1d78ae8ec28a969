// Counts the zeros above a value's highest one; Width if there is none. Combinational.
//
// It is a tree: each node is this module again, on part of the value.
//
//          upper part     lower part        If the upper part holds a one, its count stands.
//           [ count ]      [ count ]        If not, the lower part's is added to its width.
//                \            /
//                 multiplexer  <---- is the upper part all zeros?
//
// The upper part is a power of two wide, so the addition is no carry chain: it sets one bit, or the
// next if both parts are zero. Synthesis makes one OR tree of all the levels' tests for zero.
module wg_leading_zeros #(
  parameter  int Width     = 32,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     value_i,
  output logic [CountBits-1:0] count_o
);
  if (Width == 1) begin : g_leaf
    assign count_o = !value_i;
  end else begin : g_node
    localparam int UpperWidth = 2 ** ($clog2(Width) - 1);
    localparam int LowerWidth = Width - UpperWidth;

    logic [UpperWidth-1:0]           upper;
    logic [LowerWidth-1:0]           lower;
    logic [$clog2(UpperWidth+1)-1:0] upper_count;
    logic [$clog2(LowerWidth+1)-1:0] lower_count;

    assign {upper, lower} = value_i;

    wg_leading_zeros #(.Width(UpperWidth)) u_upper (.value_i(upper), .count_o(upper_count));
    wg_leading_zeros #(.Width(LowerWidth)) u_lower (.value_i(lower), .count_o(lower_count));

    assign count_o = upper != '0 ? CountBits'(upper_count)
                                 : CountBits'(UpperWidth) + CountBits'(lower_count);
  end
endmodule
