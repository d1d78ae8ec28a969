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
  import wg_float_pkg::*;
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

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= {valid_q[1], valid_i};

  // ---- S1: unpack ----

  localparam significand_t TwoOverPi = 24'ha2f983;  // times 2^Precision

  typedef struct packed {
    table_e    function_table;
    logic      cosine;
    logic      fp64;
    class_e    operand_class;
    logic      sign;           // after .abs and .neg
    exponent_t exponent;       // e
    extended_t significand;    // 1.f, times 2/pi for an angle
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
      default:              function_table = TableSin;  // the four sines and cosines
    endcase
  end

  logic      fp64, sign;
  class_e    operand_class;
  exponent_t exponent;
  fraction_t fraction;

  assign fp64 = mode inside {SfuRcp64, SfuRsqrt64};
  assign sign = (x_i.sign && !mods_i.abs_a) ^ mods_i.neg_a;

  sfu_unpack u_unpack (
    .x_i({sign, x_i.exponent, x_i.fraction}), .fp64_i(fp64),
    .class_o(operand_class), .exponent_o(exponent), .fraction_o(fraction)
  );

  // An angle is always FP32, so the multiplier need not wait for the choice of format. It sets this
  // stage's depth, so its operand is not isolated, and it switches for the other functions too.
  extended_t quadrants, floating_quadrants, significand;
  logic [2*Precision-$bits(extended_t)-1:0] unused_product;

  wg_multiplier #(.WidthA(Precision), .WidthB(Precision)) u_to_quadrants (
    .a_i({1'b1, x_i.fraction}), .b_i(TwoOverPi), .product_o({quadrants, unused_product})
  );

  // Earlier chips keep all of the guard bits. Volta forms the product with an FP32 multiply, which
  // keeps Precision bits from the leading one, and so is less exact for large angles.
  always_comb begin
    floating_quadrants       = quadrants;
    floating_quadrants.guard = {quadrants.guard[GuardBits-1] && !quadrants.hidden,
                                (GuardBits - 1)'(0)};
  end

  always_comb begin
    unique case (mode)
      SfuSin, SfuCos:           significand = floating_quadrants;
      SfuSinFixed, SfuCosFixed: significand = quadrants;
      default:                  significand = '{hidden: 1'b1, fraction: fraction, guard: '0};
    endcase
  end

  assign s1_d = '{function_table: function_table, cosine: mode inside {SfuCos, SfuCosFixed},
                  fp64: fp64, operand_class: operand_class, sign: sign, exponent: exponent,
                  significand: significand};

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- S2: reduce ----

  typedef struct packed {
    table_e    function_table;
    argument_t argument;
    form_t     form;
  } s2_t;

  s2_t s2_d, s2_q;

  exponent_t floor_x;
  fraction_t remainder, angle;
  logic      sine_sign;
  logic      zero;  // the only operand whose logarithm has its sign settled here

  assign zero = s1_q.operand_class == IsZero;

  sfu_fixed_point u_fixed_point (
    .sign_i(s1_q.sign), .exponent_i(s1_q.exponent), .significand_i(s1_q.significand),
    .cosine_i(s1_q.cosine),
    .floor_o(floor_x), .remainder_o(remainder), .sine_sign_o(sine_sign), .angle_o(angle)
  );

  always_comb begin
    unique case (s1_q.function_table)
      TableRcp, TableLg2:    s2_d.argument = {1'b0, s1_q.significand.fraction};
      TableRsqrt, TableSqrt: s2_d.argument = {s1_q.exponent[0], s1_q.significand.fraction};
      TableEx2:              s2_d.argument = {1'b0, remainder};
      default:               s2_d.argument = {1'b0, angle};  // TableSin
    endcase
  end

  always_comb begin
    unique case (s1_q.function_table)
      TableRcp:   {s2_d.form.sign, s2_d.form.exponent} = {s1_q.sign, -s1_q.exponent};
      TableRsqrt: {s2_d.form.sign, s2_d.form.exponent} = {s1_q.sign, -(s1_q.exponent >>> 1)};
      TableSqrt:  {s2_d.form.sign, s2_d.form.exponent} = {s1_q.sign, s1_q.exponent >>> 1};
      TableLg2:   {s2_d.form.sign, s2_d.form.exponent} = {zero, s1_q.exponent};
      TableEx2:   {s2_d.form.sign, s2_d.form.exponent} = {1'b0, floor_x};
      default:    {s2_d.form.sign, s2_d.form.exponent} = {sine_sign, exponent_t'(0)};  // sin
    endcase
  end

  sfu_special u_special (
    .table_i(s1_q.function_table), .cosine_i(s1_q.cosine), .class_i(s1_q.operand_class),
    .exponent_i(s1_q.exponent), .fraction_i(s1_q.significand.fraction), .kind_o(s2_d.form.kind)
  );

  assign s2_d.function_table = s1_q.function_table;
  assign s2_d.form.fp64      = s1_q.fp64;

  always_ff @(posedge clk_i) if (valid_q[1]) s2_q <= s2_d;

  assign valid_o    = valid_q[Stages];
  assign table_o    = s2_q.function_table;
  assign argument_o = s2_q.argument;
  assign form_o     = s2_q.form;

  logic unused_mods;  // those of other datapaths
  assign unused_mods = ^{mods_i.space, mods_i.from_type, mods_i.to_type, mods_i.combine,
                         mods_i.compare, mods_i.carry, mods_i.is_signed, mods_i.abs_b, mods_i.neg_c,
                         mods_i.neg_b, mods_i.sat, mods_i.ftz, mods_i.round};

`ifndef SYNTHESIS
  // So floor(x) fits whenever the table's value is used.
  ex2_is_scaled_only_within_range: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] && s1_q.function_table == TableEx2 && s2_d.form.kind == Scaled |->
    floor_x >= -exponent_t'(SingleBias + 1) && floor_x <= exponent_t'(SingleBias));

  // So Volta's cut has only two places to choose from.
  angle_is_at_most_one_place_from_normal: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] |-> s1_q.significand.hidden || s1_q.significand.fraction[FracBits-1]);
`endif
endmodule
