// Takes MUFU's operand apart, whether it is FP32 or the high word of FP64. Combinational.
module sfu_unpack
  import wg_float_pkg::*;
  import sfu_pkg::*;
(
  input  single_t   x_i,
  input  logic      fp64_i,      // x_i is a double_high_t instead
  output class_e    class_o,
  output exponent_t exponent_o,  // a normal number is 1.fraction * 2^exponent
  output fraction_t fraction_o
);
  double_high_t x64;
  logic         sign, least_exponent, greatest_exponent;

  assign x64 = x_i;

  always_comb begin
    if (fp64_i) begin
      sign              = x64.sign;
      least_exponent    = x64.exponent == '0;
      greatest_exponent = x64.exponent == '1;
      exponent_o        = exponent_t'(x64.exponent) - exponent_t'(DoubleBias);
      fraction_o        = {x64.fraction, (FracBits - DoubleFracBits)'(0)};
    end else begin
      sign              = x_i.sign;
      least_exponent    = x_i.exponent == '0;
      greatest_exponent = x_i.exponent == '1;
      exponent_o        = exponent_t'(x_i.exponent) - exponent_t'(SingleBias);
      fraction_o        = x_i.fraction;
    end
  end

  always_comb begin
    if (least_exponent)          class_o = IsZero;
    else if (!greatest_exponent) class_o = sign ? IsNegative : IsPositive;
    else if (fraction_o == '0)   class_o = sign ? IsMinusInfinity : IsPlusInfinity;
    else                         class_o = IsNan;
  end
endmodule
