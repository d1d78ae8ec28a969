// One lane of conversion between any two of the integer types of 8 to 64 bits, FP16, FP32 and FP64,
// or of rounding a float to a whole number. All take one path: the source becomes a sign, a 64-bit
// magnitude and an exponent, and that number is rounded to the last place of the result's type.
// Latency 5, one operation a clock, never stalls.
//   S1 unpack:    sign, magnitude and exponent; recognise infinities and NaNs
//   S2 normalise: move the leading one to the top
//   S3 align:     shift right to the last place of the result, leaving a guard and a sticky bit
//   S4 round:     add one or not
//   S5 pack:      build the float, or clamp and negate the integer
module convert_lane
  import isa_pkg::*;
  import unit_pkg::*;
  import convert_pkg::*;
(
  input  logic   clk_i, rst_ni,
  input  logic   valid_i,
  input  op_e    op_i,
  input  mods_t  mods_i,   // from_type, to_type, round, ftz and sat
  input  dword_t a_i,      // a narrow source is in the low bits
  output logic   valid_o,
  output dword_t d_o       // a signed integer is extended by its sign, all else by zeros
);
  // ---- The valid bits: valid_q[N] says that the registers of stage N hold an operation ----

  localparam int Stages = 5;

  logic [Stages:1] valid_q;

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= {valid_q[Stages-1:1], valid_i};

  // ---- S1: unpack ----

  typedef struct packed {
    control_t   control;
    logic       integral;   // round a float to an integral value
    exponent_t  exponent;   // the magnitude's top bit is worth 2 ** exponent
    magnitude_t magnitude;
  } s1_t;

  s1_t s1_d, s1_q;

  convert_unpack u_unpack (
    .from_i(mods_i.from_type), .to_i(mods_i.to_type), .ftz_i(mods_i.ftz), .a_i,
    .special_o  (s1_d.control.special),
    .sign_o     (s1_d.control.sign),
    .exponent_o (s1_d.exponent),
    .magnitude_o(s1_d.magnitude)
  );

  assign s1_d.control.sat     = mods_i.sat || op_i == OpF2i;
  assign s1_d.control.ftz     = mods_i.ftz && mods_i.to_type == TypeF32;
  assign s1_d.control.round   = mods_i.round;
  assign s1_d.control.to_type = mods_i.to_type;
  assign s1_d.integral        = op_i == OpFrnd;

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- S2: normalise ----

  typedef struct packed {
    control_t   control;
    logic       integral;
    exponent_t  exponent;
    magnitude_t normalised;  // its top bit is 1, unless the number is zero
  } s2_t;

  logic [$clog2(MagnitudeBits):0] zeros;
  s2_t                            s2_d, s2_q;

  wg_leading_zeros #(.Width(MagnitudeBits)) u_leading_zeros (
    .value_i(s1_q.magnitude), .count_o(zeros)
  );

  assign s2_d = '{
    control:    s1_q.control,
    integral:   s1_q.integral,
    exponent:   s1_q.exponent - exponent_t'(zeros),
    normalised: s1_q.magnitude << zeros
  };

  always_ff @(posedge clk_i) if (valid_q[1]) s2_q <= s2_d;

  // ---- S3: align ----

  typedef struct packed {
    control_t   control;
    logic       too_big;   // for any integer
    exponent_t  exponent;  // of the bit before the result's point
    places_t    places;    // how many of the kept bits follow that point
    logic       guard;     // the bit below the kept ones
    logic       sticky;    // whether any bit below that is set
    magnitude_t kept;      // the number in units of the result's last place
  } s3_t;

  s3_t s3_d, s3_q;

  convert_align u_align (
    .to_i        (s2_q.control.to_type),
    .integral_i  (s2_q.integral),
    .ftz_i       (s2_q.control.ftz),
    .exponent_i  (s2_q.exponent),
    .normalised_i(s2_q.normalised),
    .exponent_o  (s3_d.exponent),
    .places_o    (s3_d.places),
    .kept_o      (s3_d.kept),
    .guard_o     (s3_d.guard),
    .sticky_o    (s3_d.sticky),
    .too_big_o   (s3_d.too_big)
  );

  assign s3_d.control = s2_q.control;

  always_ff @(posedge clk_i) if (valid_q[2]) s3_q <= s3_d;

  // ---- S4: round ----

  typedef struct packed {
    control_t   control;
    logic       too_big;
    exponent_t  exponent;
    places_t    places;
    magnitude_t rounded;
  } s4_t;

  logic increment;  // never for a NaN, whose payload is cut short
  s4_t  s4_d, s4_q;

  assign increment = !s3_q.control.special && round_pkg::increments(
      s3_q.control.round, s3_q.control.sign, s3_q.kept[0], s3_q.guard, s3_q.sticky);

  assign s4_d = '{
    control:  s3_q.control,
    too_big:  s3_q.too_big,
    exponent: s3_q.exponent,
    places:   s3_q.places,
    rounded:  s3_q.kept + magnitude_t'(increment)
  };

  always_ff @(posedge clk_i) if (valid_q[3]) s4_q <= s4_d;

  // ---- S5: pack ----

  dword_t s5_d, s5_q;

  convert_pack u_pack (
    .control_i (s4_q.control),
    .rounded_i (s4_q.rounded),
    .places_i  (s4_q.places),
    .exponent_i(s4_q.exponent),
    .too_big_i (s4_q.too_big),
    .result_o  (s5_d)
  );

  always_ff @(posedge clk_i) if (valid_q[4]) s5_q <= s5_d;

  assign valid_o = valid_q[Stages];
  assign d_o     = s5_q;

  logic unused_mods;  // the other modifiers concern other datapaths
  assign unused_mods = ^{mods_i.space, mods_i.mode, mods_i.combine, mods_i.compare, mods_i.carry,
                         mods_i.is_signed, mods_i.abs_a, mods_i.abs_b, mods_i.neg_a, mods_i.neg_b,
                         mods_i.neg_c};

`ifndef SYNTHESIS
  leading_one_is_on_top: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] && s1_q.magnitude != '0 |-> s2_d.normalised[MagnitudeBits-1]);

  only_infinity_is_special_for_an_integer: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] && s1_q.control.special && !is_float(s1_q.control.to_type) |->
      s1_q.magnitude[MagnitudeBits-2:0] == '0);

  localparam bit [WordBits-2:0] Fp32Infinity = {
    {wg_float_pkg::SingleExpBits{1'b1}}, {wg_float_pkg::SingleFracBits{1'b0}}
  };

  fp32_nan_gives_zero_or_the_top_bit: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpF2i && mods_i.from_type == TypeF32 && a_i[WordBits-2:0] > Fp32Infinity |->
      s1_d.magnitude == (mods_i.to_type inside {TypeU64, TypeS64} ? magnitude_t'(1) << TopBit : 0));

  fp64_source_is_never_flushed: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && mods_i.from_type == TypeF64 && fraction_t'(a_i) != '0 |-> s1_d.magnitude != '0);

  rounding_never_carries_out: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && increment |-> s3_q.kept != '1);

  // The result, read back as a source would be.
  type_t  to;
  float_t result;
  logic   to_float;

  assign to       = s4_q.control.to_type;
  assign to_float = is_float(to);
  assign result   = spread(to, s5_d);

  at_most_two_before_the_point: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[4] && to_float |-> s4_q.rounded <= magnitude_t'(2) << s4_q.places);

  narrow_result_is_extended: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[4] |-> s5_d == (to_float ? gather(to, result) : extend(to, s5_d)));

  clamped_integer_never_changes_sign: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[4] && !to_float && s4_q.control.sat && s5_d != '0 |->
      s4_q.control.sign == (is_signed(to) && s5_d[MagnitudeBits-1]));

  sat_stays_between_zero_and_one: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[4] && to_float && s4_q.control.sat |-> result <= {1'b0, bias(to), fraction_t'(0)});

  ftz_leaves_no_subnormal: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[4] && to_float && s4_q.control.ftz && result.field == '0 |-> result.fraction == '0);

  nan_result_is_quiet: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[4] && to_float && result.field == special_field(to) && result.fraction != '0 |->
      s4_q.control.special && result.fraction[FractionBits-1]);
`endif
endmodule
