// The product that IMAD adds to c. Combinational.
// One signed multiplier serves every form: with one bit more than a word, a two's complement factor
// can hold any unsigned word too.
module int32_multiplier
  import isa_pkg::*;
  import unit_pkg::*;
(
  input  logic           enable_i,
  input  multiply_mode_e mode_i,
  input  logic           signed_i,
  input  word_t          a_i, b_i,
  output word_t          part_o,    // the word of the product that the mode asks for
  output word_t          high_o     // the product's high word, which .WIDE adds as well
);
  localparam int FactorBits = WordBits + 1;
  localparam int NarrowBits = 24;  // of each factor of .LO24 and .HI24

  typedef logic [FactorBits-1:0] factor_t;

  function automatic factor_t factor(word_t word, logic is_narrow, is_signed);
    return is_narrow ? factor_t'(signed'({is_signed & word[NarrowBits-1], word[NarrowBits-1:0]}))
                     : {is_signed & word[WordBits-1], word};
  endfunction

  logic    narrow;
  factor_t a_factor, b_factor;
  dword_t  product;

  // Operand isolation: the array is most of the lane's gates, and need not toggle for an IADD.
  assign narrow   = mode_i inside {MulLow24, MulHigh24};
  assign a_factor = enable_i ? factor(a_i, narrow, signed_i) : '0;
  assign b_factor = enable_i ? factor(b_i, narrow, signed_i) : '0;

  wg_multiplier #(
    .WidthA(FactorBits), .WidthB(FactorBits), .Signed(1'b1), .ProductWidth($bits(dword_t))
  ) u_multiplier (
    .a_i(a_factor), .b_i(b_factor), .product_o(product)
  );

  assign high_o = product[WordBits +: WordBits];

  always_comb begin
    unique case (mode_i)
      MulHigh:   part_o = high_o;
      MulHigh24: part_o = product[2*NarrowBits-1 -: WordBits];
      default:   part_o = product[0 +: WordBits];  // MulLow, MulLow24 and MulWide
    endcase
  end
endmodule
