// A multiplier, of unsigned or of two's complement numbers. Combinational.
//
// This version leaves the circuit to synthesis, which can use an FPGA's multiplier blocks.
// examples/structural has one built from Booth's recoding and a tree of compressors.
module wg_multiplier #(
  parameter int WidthA       = 24,
  parameter int WidthB       = 24,
  parameter bit Signed       = 1'b0,             // both factors are two's complement
  parameter int ProductWidth = WidthA + WidthB   // with fewer, the product's top is left out
) (
  input  logic [WidthA-1:0]       a_i,
  input  logic [WidthB-1:0]       b_i,
  output logic [ProductWidth-1:0] product_o
);
  typedef logic [ProductWidth-1:0] product_t;

  if (Signed) begin : g_signed
    // A sign bit has a negative weight, so it subtracts a row from the product of the other bits.
    // That is a smaller array than one whose every row is extended by its sign.
    product_t a_rest, b_rest, a_sign_row, b_sign_row;

    assign a_rest     = product_t'(a_i[WidthA-2:0]);
    assign b_rest     = product_t'(b_i[WidthB-2:0]);
    assign a_sign_row = a_i[WidthA-1] ? product_t'(signed'(b_i)) << (WidthA - 1) : '0;
    assign b_sign_row = b_i[WidthB-1] ? a_rest << (WidthB - 1) : '0;
    assign product_o  = a_rest * b_rest - a_sign_row - b_sign_row;
  end else begin : g_unsigned
    assign product_o = product_t'(a_i) * product_t'(b_i);
  end
endmodule
