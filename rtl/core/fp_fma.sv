// One lane of IEEE 754 fused multiply-add, in any binary format: d = a * b + c, rounded once, with
// subnormals and four rounding modes. Addition and multiplication are special cases of it. So is
// GT200's `mad`, which truncates its product; pass over the lines that name it at a first reading.
// Latency 4, one operation a clock, never stalls.
//   S1 multiply:  unpack, multiply the significands, and compare the exponents of the two terms
//   S2 add:       shift the term with the lesser exponent into line, then add or subtract
//   S3 normalise: move the leading one to the top, and find the guard and sticky bits
//   S4 round:     round, then deal with overflow, .ftz and .sat
module fp_fma
  import isa_pkg::*;
  import fp_pkg::*;
#(
  parameter  int ExpBits  = 8,   // FP16: 5 and 10. FP32: 8 and 23. FP64: 11 and 52.
  parameter  int FracBits = 23,
  localparam int Width    = 1 + ExpBits + FracBits
) (
  input  logic             clk_i,
  input  logic             rst_ni,    // synchronous; clears the valid bits and nothing else
  input  logic             valid_i,   // the inputs below hold an operation
  input  op_e              op_i,      // its low bits are Add, Mul, Fma or Mad
  input  mods_t            mods_i,    // round, ftz, sat, neg_a, neg_b, neg_c, abs_a and abs_b
  input  logic [Width-1:0] a_i, b_i, c_i,
  output logic             valid_o,   // valid_i, four clocks later
  output logic [Width-1:0] d_o        // meaningful only with valid_o
);
  // ---- The format ----

  localparam int Precision = FracBits + 1;  // bits in a significand, with the hidden one
  localparam int Bias      = 2 ** (ExpBits - 1) - 1;

  localparam bit HasMad = Width == unit_pkg::WordBits;  // GT200's multiply-add is for FP32 only

  typedef logic [ExpBits-1:0]     biased_t;    // an exponent, as it is stored
  typedef logic [ExpBits:0]       exponent_t;  // a product's needs one more bit
  typedef logic [FracBits-1:0]    fraction_t;
  typedef logic [Precision-1:0]   significand_t;
  typedef logic [2*Precision-1:0] product_t;

  typedef struct packed {
    logic      sign;
    biased_t   exponent;
    fraction_t fraction;
  } float_t;

  typedef struct packed {
    logic         special;  // infinite or NaN
    biased_t      exponent;
    significand_t significand;
  } unpacked_t;

  localparam biased_t SpecialExponent = '1;
  localparam float_t  One             = {1'b0, biased_t'(Bias), fraction_t'(0)};

  // ---- The adder's field ----
  //
  // Both terms stand in a field with three bits before the binary point:
  //
  //     product   0 p p . p p p p ... p p p p 0 0 0      below 4
  //     addend    0 0 c . c c ... c 0 ... 0 0 0 0 0      below 2
  //
  // The term with the lesser exponent moves right, and whatever falls off is ORed into the last
  // bit. That is exact enough. A term loses bits only when it is far less than the other, so the
  // leading one of the sum is at most one place below the other term's. At worst that term is a
  // subnormal's product with only Precision bits, and three more hold the last place, the guard
  // and the sticky bit. If the other is a subnormal addend, the exponent is already the least, and
  // S3 shifts no lost bit back in. So subnormals need no normalising, and FP32 needs only 52 bits.
  localparam int WholeBits = 3;
  localparam int ExtraBits = 3;
  localparam int SumBits   = WholeBits + 2 * FracBits + ExtraBits;
  localparam int ShiftBits = $clog2(SumBits + 1);

  typedef logic [SumBits-1:0]   sum_t;
  typedef logic [ShiftBits-1:0] shift_t;

  // ---- The valid bits: the only state with a reset ----

  localparam int Stages = 4;

  logic [Stages:1] valid_q;  // bit N: the registers of stage N hold an operation

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= {valid_q[Stages-1:1], valid_i};

  // ---- S1: multiply ----

  typedef struct packed {
    product_t     product;
    significand_t addend;
    logic         addend_leads;  // it has the larger exponent; otherwise the product leads
    logic         sign;          // of the term that leads
    exponent_t    exponent;      // of the term that leads
    shift_t       distance;      // how much less the other's exponent is
    logic         subtract;      // the terms' signs differ
    finish_t      finish;
  } s1_t;

  s1_t       s1_d, s1_q;
  function_e operation;
  logic      mad, ftz;

  assign operation = function_e'(op_i);
  assign mad       = HasMad && operation == Mad;
  assign ftz       = mods_i.ftz || mad;

  // Every operation is x * y + z. Adding a zero of its own sign leaves a product as it is.
  float_t x, y, z;
  logic   a_sign, b_sign, c_sign, product_sign, addend_sign;

  assign x = a_i;
  assign y = operation == Add ? One : b_i;
  assign z = operation == Add ? b_i : operation == Mul ? '0 : c_i;

  assign a_sign       = (a_i[Width-1] && !mods_i.abs_a) ^ mods_i.neg_a;
  assign b_sign       = (b_i[Width-1] && !mods_i.abs_b) ^ mods_i.neg_b;
  assign c_sign       = c_i[Width-1] ^ mods_i.neg_c;
  assign product_sign = operation == Add ? a_sign : a_sign ^ b_sign;
  assign addend_sign  = operation == Add ? b_sign : operation == Mul ? product_sign : c_sign;

  // Operand isolation: without an operation the significands are zero, so the multiplier rests.
  unpacked_t x_parts, y_parts, z_parts;

  fma_unpack #(.ExpBits(ExpBits), .FracBits(FracBits)) u_unpack_x (
    .exponent_i(x.exponent), .fraction_i(x.fraction), .ftz_i(ftz), .enable_i(valid_i),
    .exponent_o(x_parts.exponent), .significand_o(x_parts.significand), .special_o(x_parts.special)
  );
  fma_unpack #(.ExpBits(ExpBits), .FracBits(FracBits)) u_unpack_y (
    .exponent_i(y.exponent), .fraction_i(y.fraction), .ftz_i(ftz), .enable_i(valid_i),
    .exponent_o(y_parts.exponent), .significand_o(y_parts.significand), .special_o(y_parts.special)
  );
  fma_unpack #(.ExpBits(ExpBits), .FracBits(FracBits)) u_unpack_z (
    .exponent_i(z.exponent), .fraction_i(z.fraction), .ftz_i(ftz), .enable_i(valid_i),
    .exponent_o(z_parts.exponent), .significand_o(z_parts.significand), .special_o(z_parts.special)
  );

  logic zero_factor, zero_addend, special;

  assign zero_factor = x_parts.significand == '0 || y_parts.significand == '0;
  assign zero_addend = z_parts.significand == '0;
  assign special     = x_parts.special || y_parts.special || z_parts.special;

  product_t product, truncated;

  wg_multiplier #(.WidthA(Precision), .WidthB(Precision)) u_multiplier (
    .a_i(x_parts.significand), .b_i(y_parts.significand), .product_o(product)
  );

  // GT200's multiply-add keeps only the first Precision bits of its product. With a zero addend it
  // is instead a rounded multiplication and then an addition, which turns -0 + +0 into +0.
  assign truncated = {product[2*Precision-1:Precision],
                      product[FracBits] && !product[2*Precision-1], fraction_t'(0)};

  typedef logic signed [$bits(exponent_t):0] difference_t;

  difference_t difference;  // the product's exponent less the addend's
  exponent_t   distance;

  assign difference = difference_t'(x_parts.exponent) + difference_t'(y_parts.exponent) -
                      difference_t'(Bias) - difference_t'(z_parts.exponent);
  assign distance   = exponent_t'(difference < 0 ? -difference : difference);

  logic      special_sign;
  fraction_t special_fraction;

  fma_special #(.ExpBits(ExpBits), .FracBits(FracBits)) u_special (
    .x_i(x), .y_i(y), .z_i(z),
    .zero_factor_i(zero_factor), .product_sign_i(product_sign), .addend_sign_i(addend_sign),
    .sign_o(special_sign), .fraction_o(special_fraction)
  );

  always_comb begin
    if (special) begin
      // The result is known already. As the addend of a zero, it comes out unchanged.
      s1_d.product      = '0;
      s1_d.addend       = {1'b1, special_fraction};
      s1_d.addend_leads = 1'b1;
      s1_d.sign         = special_sign;
      s1_d.exponent     = exponent_t'(SpecialExponent);
    end else begin
      s1_d.product      = mad && !zero_addend ? truncated : product;
      s1_d.addend       = z_parts.significand;
      // A zero product must not lead, whatever its exponent, or the addend would be shifted away.
      s1_d.addend_leads = difference < 0 || zero_factor;
      s1_d.sign         = s1_d.addend_leads ? addend_sign : product_sign;
      s1_d.exponent     = z_parts.exponent + (s1_d.addend_leads ? '0 : exponent_t'(difference));
    end
  end

  // All distances beyond the field's width do the same: only the sticky bit is left.
  assign s1_d.distance = distance < 2 ** ShiftBits ? shift_t'(distance) : '1;
  assign s1_d.subtract = product_sign != addend_sign;
  assign s1_d.finish   = '{special:       special,
                           flush_to_plus: mad && zero_addend && !addend_sign,
                           sat:           mods_i.sat,
                           ftz:           ftz,
                           round:         mods_i.round};

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- S2: add ----

  typedef struct packed {
    logic      sign;      // of the term that leads
    exponent_t exponent;  // of the term that leads
    logic      subtract;
    finish_t   finish;
  } s2_t;

  s2_t  s2_d, s2_q;
  sum_t product_term, addend_term;
  sum_t larger, smaller;  // by their exponents
  sum_t shifted, aligned;
  logic lost;

  assign product_term = sum_t'({s1_q.product, ExtraBits'(0)});
  assign addend_term  = sum_t'({s1_q.addend, fraction_t'(0), ExtraBits'(0)});
  assign larger       = s1_q.addend_leads ? addend_term : product_term;
  assign smaller      = s1_q.addend_leads ? product_term : addend_term;

  wg_align_shifter #(.Width(SumBits), .DistanceBits(ShiftBits)) u_align (
    .value_i(smaller), .distance_i(s1_q.distance), .shifted_o(shifted), .sticky_o(lost)
  );

  assign aligned = shifted | sum_t'(lost);

  // The adder holds its own part of this stage's registers. The term with the larger exponent need
  // not be the larger number, so a difference can be negative.
  sum_t   s2_sum_q;
  logic   s2_negative_q;
  shift_t zeros;

  wg_magnitude_adder #(.Width(SumBits)) u_adder (
    .clk_i, .valid_i(valid_q[1]), .a_i(larger), .b_i(aligned), .subtract_i(s1_q.subtract),
    .magnitude_o(s2_sum_q), .negative_o(s2_negative_q), .zeros_o(zeros)
  );

  assign s2_d = '{sign: s1_q.sign, exponent: s1_q.exponent, subtract: s1_q.subtract,
                  finish: s1_q.finish};

  always_ff @(posedge clk_i) if (valid_q[1]) s2_q <= s2_d;

  // ---- S3: normalise ----

  typedef struct packed {
    logic         sign;
    exponent_t    exponent;  // 0 for a subnormal, as in the packed format
    significand_t significand;
    logic         guard;     // the next bit, worth half of the last place
    logic         sticky;    // whether any bit after that is set
    finish_t      finish;
  } s3_t;

  s3_t       s3_d, s3_q;
  exponent_t top_exponent, max_shift;
  shift_t    shift;
  sum_t      normalised;
  logic      cancelled;

  // `zeros` comes from u_adder, which may count them before its register or after it.
  // Each place to the left lowers the exponent, and the shift stops where that reaches 1: what
  // then lacks a leading one is subnormal. With .ftz it may go on to 0, because a result there
  // is rounded to full precision, and escapes the flush if that carries it up to 1.
  assign top_exponent = s2_q.exponent + exponent_t'(WholeBits - 1);  // that of the sum's top bit
  assign max_shift    = s2_q.finish.ftz ? top_exponent : top_exponent - 1'b1;
  assign shift        = exponent_t'(zeros) < max_shift ? zeros : shift_t'(max_shift);
  assign normalised   = s2_sum_q << shift;

  // Terms that cancel exactly give +0, except when rounding down.
  assign cancelled = s2_q.subtract && s2_sum_q == '0;

  assign s3_d.sign        = cancelled ? s2_q.finish.round == RoundDown : s2_q.sign ^ s2_negative_q;
  assign s3_d.exponent    = normalised[SumBits-1] ? top_exponent - exponent_t'(shift) : '0;
  assign s3_d.significand = normalised[SumBits-1 -: Precision];
  assign s3_d.guard       = normalised[SumBits-1-Precision];
  assign s3_d.sticky      = |normalised[SumBits-2-Precision:0];
  assign s3_d.finish      = s2_q.finish;

  always_ff @(posedge clk_i) if (valid_q[2]) s3_q <= s3_d;

  // ---- S4: round ----

  // An exponent and a fraction side by side, so that numbers are in the order of their bits.
  typedef logic [ExpBits+FracBits:0] magnitude_t;

  localparam magnitude_t LeastNormal = magnitude_t'({1'b1, fraction_t'(0)});
  localparam magnitude_t Infinity    = magnitude_t'({SpecialExponent, fraction_t'(0)});
  localparam magnitude_t Largest     = Infinity - 1'b1;

  float_t     s4_d, s4_q;
  magnitude_t rounded, magnitude;
  logic       increment, overflow, flush, sign;

  assign increment = round_pkg::increments(s3_q.finish.round, s3_q.sign, s3_q.significand[0],
                                           s3_q.guard, s3_q.sticky);

  // A carry out of the fraction runs into the exponent, which is just what should happen.
  assign rounded  = {s3_q.exponent, fraction_t'(s3_q.significand)} + magnitude_t'(increment);
  assign overflow = rounded >= Infinity && !s3_q.finish.special;
  assign flush    = s3_q.finish.ftz && (rounded < LeastNormal || !s3_q.significand[FracBits]);
  assign sign     = s3_q.sign && !(flush && s3_q.finish.flush_to_plus);

  always_comb begin
    if (flush)          magnitude = '0;
    else if (!overflow) magnitude = rounded;
    else if (round_pkg::overflows_to_infinity(s3_q.finish.round, s3_q.sign)) magnitude = Infinity;
    else                magnitude = Largest;
  end

  // .sat clamps to [+0, 1], and takes a NaN to +0.
  always_comb begin
    if (s3_q.finish.sat && (sign || magnitude > Infinity)) s4_d = '0;
    else if (s3_q.finish.sat && magnitude > One)           s4_d = One;
    else                                                   s4_d = {sign, (Width - 1)'(magnitude)};
  end

  always_ff @(posedge clk_i) if (valid_q[3]) s4_q <= s4_d;

  assign valid_o = valid_q[Stages];
  assign d_o     = s4_q;

  logic unused_control;  // the opcode's upper bits name the format; the rest is for other datapaths
  assign unused_control = ^{op_i[$left(op_i):$bits(function_e)], mods_i.space, mods_i.from_type,
                            mods_i.to_type, mods_i.mode, mods_i.combine, mods_i.compare,
                            mods_i.carry, mods_i.is_signed};

`ifndef SYNTHESIS
  localparam bit KeepsPayload = keeps_nan_payload(Width);

  ftz_flushes_a_subnormal_factor: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && ftz && x.exponent == '0 |-> s1_d.product == '0);

  mad_keeps_no_more_than_a_significand: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && mad && !zero_addend |-> $countones(s1_d.product) <= Precision);

  nan_in_y_keeps_its_payload: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && KeepsPayload && y_parts.special && y.fraction != '0 |->
      s1_d.sign == y.sign && s1_d.addend[FracBits-2:0] == y.fraction[FracBits-2:0]);

  zero_product_never_leads: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[1] && s1_q.product == '0 |-> s1_q.addend_leads);

  normalising_loses_no_ones: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[2] |-> normalised >> shift == s2_sum_q);

  special_result_is_not_rounded: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && s3_q.finish.special |-> rounded >= Infinity && !increment);

  only_ftz_normalises_below_the_range: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && s3_q.exponent == '0 |-> !s3_q.significand[FracBits] || s3_q.finish.ftz);

  ftz_leaves_no_subnormal: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && s3_q.finish.ftz |-> s4_d.exponent != '0 || s4_d.fraction == '0);

  sat_stays_between_zero_and_one: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && s3_q.finish.sat |-> s4_d <= One);

  nan_result_is_quiet_or_canonical: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && magnitude > Infinity |->
      KeepsPayload ? magnitude[FracBits-1] : fraction_t'(magnitude) == '1 && !sign);
`endif
endmodule
