// Decides which kind of result a MUFU function has: one that is made from its table, or a special
// value that needs none. Combinational.
module sfu_special
  import sfu_pkg::*;
(
  input  table_e    table_i,
  input  logic      cosine_i,
  input  class_e    class_i,     // of the operand, which is 1.fraction * 2^exponent
  input  exponent_t exponent_i,
  input  fraction_t fraction_i,
  output kind_e     kind_o
);
  // From 2^7 on, x is beyond every FP32 exponent, so 2^x overflows or underflows.
  localparam exponent_t HugeExponent = exponent_t'(ExpBits - 1);

  logic power_of_four, one, huge;

  assign power_of_four = fraction_i == '0 && !exponent_i[0];
  assign one           = fraction_i == '0 && exponent_i == '0;
  assign huge          = exponent_i >= HugeExponent;

  // A function's result for each class of operand.
  typedef struct packed {
    kind_e zero, plus_infinity, minus_infinity, negative, positive;
  } results_t;

  results_t results;
  kind_e    root, logarithm, below_one, above_one, at_zero;

  assign root        = power_of_four ? Power : Scaled;
  assign logarithm   = one ? Zero : Logarithm;
  assign below_one   = huge ? Zero : Scaled;
  assign above_one   = huge ? Infinite : Scaled;
  assign at_zero     = cosine_i ? Power : Zero;

  always_comb begin
    unique case (table_i)
      //                      0            +Inf      -Inf  negative   positive
      TableRcp:   results = '{Infinite,    Zero,     Zero, Scaled,    Scaled};
      TableRsqrt: results = '{Infinite,    Zero,     Nan,  Nan,       root};
      TableSqrt:  results = '{Zero,        Infinite, Nan,  Nan,       Scaled};
      TableLg2:   results = '{Infinite,    Infinite, Nan,  Nan,       logarithm};
      TableEx2:   results = '{Power,       Infinite, Zero, below_one, above_one};
      default:    results = '{at_zero,     Nan,      Nan,  Scaled,    Scaled};  // TableSin
    endcase
  end

  always_comb begin
    unique case (class_i)
      IsZero:          kind_o = results.zero;
      IsPlusInfinity:  kind_o = results.plus_infinity;
      IsMinusInfinity: kind_o = results.minus_infinity;
      IsNegative:      kind_o = results.negative;
      IsPositive:      kind_o = results.positive;
      default:         kind_o = Nan;  // IsNan
    endcase
  end
endmodule
