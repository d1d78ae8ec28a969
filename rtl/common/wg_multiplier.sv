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
  if (Signed) begin : g_signed
    assign product_o = ProductWidth'(signed'(a_i)) * ProductWidth'(signed'(b_i));
  end else begin : g_unsigned
    assign product_o = ProductWidth'(a_i) * ProductWidth'(b_i);
  end
endmodule
