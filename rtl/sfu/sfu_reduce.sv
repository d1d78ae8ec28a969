// Range reduction, the first two stages of MUFU: turn the operand x into an argument for one of
// the tables, and note how to make the result of that table's value y.
// Latency 2, one operation a clock, never stalls.
//   S1 unpack: split x into a sign, an exponent e and a significand 1.f; put an angle in quadrants
//   S2 reduce: find the argument, and settle the special cases
//
//   Function     Argument                      Result
//   rcp          f                             y * 2^-e
//   sqrt         f, and whether e is odd       y * 2^floor(e/2)
//   rsqrt        f, and whether e is odd       y * 2^-floor(e/2)
//   lg2          f                             y + e
//   ex2          x - floor(x)                  y * 2^floor(x)
//   sin, cos     the angle within a quadrant   y or -y
module sfu_reduce
  import isa_pkg::*;
  import sfu_pkg::*;
(
  input  logic      clk_i,
  input  logic      rst_ni,
  input  logic      valid_i,
  input  mods_t     mods_i,   // mode, abs_a and neg_a
  input  single_t   x_i,      // or a double_high_t
  output logic      valid_o,
  output table_e    table_o,
  output argument_t argument_o,
  output form_t     form_o
);
  localparam int Stages = 2;

  logic [Stages:1] valid_q;  // bit N: the registers of stage N hold an operation

  always_ff @(posedge clk_i) valid_q <= rst_ni ? {valid_q[1], valid_i} : '0;

  // ---- S1: unpack ----

  localparam significand_t TwoOverPi = 24'ha2f983;  // times 2^Precision
  localparam int           GuardBits = 8;           // what an angle keeps beyond FP32's precision

  typedef struct packed {
    logic                 whole;
    fraction_t            fraction;
    logic [GuardBits-1:0] guard;
  } extended_t;

  typedef struct packed {
    table_e    function_table;
    logic      cosine;
    logic      fp64;
    class_e    operand;
    logic      sign;         // after .abs and .neg
    exponent_t exponent;     // e
    extended_t significand;  // 1.f, times 2/pi for an angle
  } s1_t;

  s1_t       s1_d, s1_q;
  sfu_mode_e mode;

  assign mode = sfu_mode_e'(mods_i.mode);

  table_e function_table;

  always_comb begin
    unique case (mode)
      SfuRcp, SfuRcp64:     function_table = TableRcp;
      SfuRsqrt, SfuRsqrt64: function_table = TableRsqrt;
      SfuSqrt:              function_table = TableSqrt;
      SfuLg2:               function_table = TableLg2;
      SfuEx2:               function_table = TableEx2;
      default:              function_table = TableSin;
    endcase
  end

  logic      fp64, sign;
  class_e    operand;
  exponent_t exponent;
  fraction_t fraction;

  assign fp64 = mode inside {SfuRcp64, SfuRsqrt64};
  assign sign = (x_i.sign && !mods_i.abs_a) ^ mods_i.neg_a;

  sfu_unpack u_unpack (
    .x_i({sign, x_i.exponent, x_i.fraction}), .fp64_i(fp64),
    .class_o(operand), .exponent_o(exponent), .fraction_o(fraction)
  );

  // An angle is always FP32, so the multiplier need not wait for the choice of format.
  extended_t quadrants, floating_quadrants, significand;
  logic [2*Precision-$bits(extended_t)-1:0] unused_product;

  wg_multiplier #(.WidthA(Precision), .WidthB(Precision)) u_to_quadrants (
    .a_i({1'b1, x_i.fraction}), .b_i(TwoOverPi), .product_o({quadrants, unused_product})
  );

  // Earlier chips keep all of the guard bits. Volta forms the product with an FP32 multiply, which
  // keeps Precision bits from the leading one, and so is less exact for large angles.
  always_comb begin
    floating_quadrants       = quadrants;
    floating_quadrants.guard = {quadrants.guard[GuardBits-1] && !quadrants.whole,
                                (GuardBits - 1)'(0)};
  end

  always_comb begin
    unique case (mode)
      SfuSin, SfuCos:           significand = floating_quadrants;
      SfuSinFixed, SfuCosFixed: significand = quadrants;
      default:                  significand = '{whole: 1'b1, fraction: fraction, guard: '0};
    endcase
  end

  assign s1_d = '{function_table: function_table, cosine: mode inside {SfuCos, SfuCosFixed},
                  fp64: fp64, operand: operand, sign: sign, exponent: exponent,
                  significand: significand};

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- S2: reduce ----

  typedef struct packed {
    table_e    function_table;
    argument_t argument;
    form_t     form;
  } s2_t;

  s2_t s2_d, s2_q;

  // ex2, sin and cos need |x| in fixed point, and share a shifter. The significand starts as far
  // left as it can matter: any further, it would be a number of whole turns. A larger exponent
  // wraps the distance around to a huge one, which leaves zero, as it should.
  localparam int QuadrantBits = 2;
  localparam int FieldBits    = $bits(extended_t) + QuadrantBits + FracBits;
  localparam int TopExponent  = FieldBits - 1 - FracBits;

  logic [FieldBits-1:0] shifted;
  logic [ExpBits-1:0]   whole;  // of |x|
  fraction_t            part;   // |x| less its whole
  logic                 unused_sticky;

  wg_align_shifter #(.Width(FieldBits), .DistanceBits($bits(exponent_t))) u_to_fixed (
    .value_i({s1_q.significand, QuadrantBits'(0), fraction_t'(0)}),
    .distance_i(exponent_t'(TopExponent) - s1_q.exponent),
    .shifted_o(shifted), .sticky_o(unused_sticky)
  );

  assign {whole, part} = (ExpBits + FracBits)'(shifted);

  // ex2: inverting the bits negates, to within the last place. Only a whole x is negated exactly.
  logic      inverted;
  exponent_t floor_x;

  assign inverted = s1_q.sign && part != '0;
  assign floor_x  = inverted ? ~exponent_t'(whole)
                             : s1_q.sign ? -exponent_t'(whole) : exponent_t'(whole);

  // sin and cos: the table holds the first quadrant. The second is its mirror image, and the other
  // two are their negatives. The cosine is a quadrant ahead of the sine, and is an even function.
  logic lower_half, mirrored, sine_sign;

  assign {lower_half, mirrored} = QuadrantBits'(whole) + QuadrantBits'(s1_q.cosine);
  assign sine_sign              = (s1_q.sign && !s1_q.cosine) ^ lower_half;

  always_comb begin
    unique case (s1_q.function_table)
      TableRcp, TableLg2:    s2_d.argument = {1'b0, s1_q.significand.fraction};
      TableRsqrt, TableSqrt: s2_d.argument = {s1_q.exponent[0], s1_q.significand.fraction};
      TableEx2:              s2_d.argument = {1'b0, inverted ? ~part : part};
      default:               s2_d.argument = {1'b0, mirrored ? ~part : part};
    endcase
  end

  always_comb begin
    unique case (s1_q.function_table)
      TableRcp:   {s2_d.form.sign, s2_d.form.exponent} = {s1_q.sign, -s1_q.exponent};
      TableRsqrt: {s2_d.form.sign, s2_d.form.exponent} = {s1_q.sign, -(s1_q.exponent >>> 1)};
      TableSqrt:  {s2_d.form.sign, s2_d.form.exponent} = {s1_q.sign, s1_q.exponent >>> 1};
      TableLg2:   {s2_d.form.sign, s2_d.form.exponent} = {s1_q.operand == IsZero, s1_q.exponent};
      TableEx2:   {s2_d.form.sign, s2_d.form.exponent} = {1'b0, floor_x};
      default:    {s2_d.form.sign, s2_d.form.exponent} = {sine_sign, exponent_t'(0)};
    endcase
  end

  sfu_special u_special (
    .table_i(s1_q.function_table), .cosine_i(s1_q.cosine), .class_i(s1_q.operand),
    .exponent_i(s1_q.exponent), .fraction_i(s1_q.significand.fraction), .kind_o(s2_d.form.kind)
  );

  assign s2_d.function_table = s1_q.function_table;
  assign s2_d.form.fp64      = s1_q.fp64;

  always_ff @(posedge clk_i) if (valid_q[1]) s2_q <= s2_d;

  assign valid_o    = valid_q[Stages];
  assign table_o    = s2_q.function_table;
  assign argument_o = s2_q.argument;
  assign form_o     = s2_q.form;

  logic unused_bits;  // modifiers of other datapaths, and whole turns
  assign unused_bits = ^{mods_i, shifted};

`ifndef SYNTHESIS
  // So the shifter's field holds all of floor(x), whenever the table's value is used.
  ex2_is_scaled_only_within_range: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] && s1_q.function_table == TableEx2 && s2_d.form.kind == Scaled |->
    shifted >> (ExpBits - 1 + FracBits) == '0);

  // So Volta's cut has only two places to choose from.
  angle_is_at_most_one_place_from_normal: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] |-> s1_q.significand.whole || s1_q.significand.fraction[FracBits-1]);
`endif
endmodule
