// A multiplier, of unsigned or of two's complement numbers, in three steps. Combinational.
//
//     a, b --> Booth rows --> compressor tree --> adder --> product
//
// Each two bits of b choose a multiple of a, so there are half as many rows as b has bits. These
// are the terms for 6 signed bits by 6. An x is a bit of a multiple, s is its sign, S is the
// inverse of that, and n is the one that completes the negation of the row above.
//
//           S s s x x x x x x
//         1 S x x x x x x . n
//     1 S x x x x x x . n
//                   n
//
// A row can be negative, but its sign is not copied all the way to the left. A sign bit is worth
// -s, which is S - 1. The -1s of all the rows add up to a constant, and that is the 1s in the
// picture, with one more under the first row's sign, where it turns 1 S into S s s.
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
  // Booth's recoding is for two's complement, so an unsigned factor gains a 0 as its sign.
  localparam int BitsA   = Signed ? WidthA : WidthA + 1;
  localparam int BitsB   = Signed ? WidthB : WidthB + 1;
  localparam int Rows    = (BitsB + 1) / 2;
  localparam int Terms   = Signed ? Rows + 1 : Rows;  // an unsigned b's last digit is not negative
  localparam int Columns = ProductWidth < WidthA + WidthB ? ProductWidth : WidthA + WidthB;

  typedef logic [Columns-1:0] term_t;

  logic [BitsA-1:0] multiplicand;
  logic [2*Rows:0]  digit_bits;  // b, with a 0 below it, for the first digit
  term_t            sum, carry, product;

  if (Signed) begin : g_signed
    assign multiplicand = a_i;
    assign digit_bits   = (2 * Rows + 1)'(signed'({b_i, 1'b0}));
    assign product_o    = ProductWidth'(signed'(product));
  end else begin : g_unsigned
    assign multiplicand = BitsA'(a_i);
    assign digit_bits   = (2 * Rows + 1)'({b_i, 1'b0});
    assign product_o    = ProductWidth'(product);
  end

  // ---- The partial products ----

  term_t           terms[Terms];
  logic [Rows-1:0] negate;

  for (genvar row = 0; row < Rows; row++) begin : g_row
    logic             sign;
    logic [BitsA-1:0] body;

    wg_booth_row #(.Width(BitsA)) u_row (
      .multiplicand_i(multiplicand), .bits_i(digit_bits[2*row +: 3]),
      .multiple_o({sign, body}), .negate_o(negate[row])
    );

    if (row == 0) begin : g_first
      assign terms[row] = term_t'({!sign, sign, sign, body});
    end else begin : g_later
      assign terms[row] = term_t'({1'b1, !sign, body, 1'b0, negate[row-1]}) << (2 * (row - 1));
    end
  end

  if (Signed) begin : g_last_negation
    assign terms[Rows] = term_t'(negate[Rows-1]) << (2 * (Rows - 1));
  end else begin : g_no_last_negation
    logic unused_negate;
    assign unused_negate = negate[Rows-1];
  end

  // ---- Their sum: only the last step has carries that travel ----

  logic unused_carry;

  wg_compressor_tree #(.Width(Columns), .Terms(Terms)) u_tree (
    .terms_i(terms), .sum_o(sum), .carry_o(carry)
  );

  wg_adder #(.Width(Columns)) u_adder (
    .a_i(sum), .b_i(carry), .carry_i(1'b0), .sum_o(product), .carry_o(unused_carry)
  );
endmodule
