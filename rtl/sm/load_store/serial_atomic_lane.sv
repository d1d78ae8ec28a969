// The one lane for the rarer shared atomics: floating-point sums, and integers of 16 and 64 bits.
// It takes a value a clock, and answers in order. The type and the mode stay until it is empty.
//   S1 holds the operands. Then an integer takes no further clock, and a float those of fp_fma.
//
// A value narrower than 64 bits comes in the low word, at the place that it has in memory. The
// result is repeated to fill both words, so that it stands in that place too.
module serial_atomic_lane
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import wg_float_pkg::*;
(
  input  logic         clk_i, rst_ni,
  input  atomic_mode_e mode_i,
  input  type_e        data_type_i,
  input  logic         valid_i,
  input  logic         is_upper_i,  // a 16-bit value is in the upper half of its word
  input  dword_t       old_i, b_i, c_i,
  output logic         valid_o,
  output dword_t       new_o
);
  localparam int HalfBits      = $bits(half_t);
  localparam int DoubleExpBits = 11, DoubleFracBits = $bits(dword_t) - 1 - DoubleExpBits;

  // ---- S1 ----

  typedef struct packed {
    logic   is_upper;
    dword_t old, b, c;
  } s1_t;

  logic s1_valid_q;
  s1_t  s1_d, s1_q;

  assign s1_d = '{is_upper: is_upper_i, old: old_i, b: b_i, c: c_i};

  always_ff @(posedge clk_i)
    if (!rst_ni) s1_valid_q <= 1'b0;
    else         s1_valid_q <= valid_i;

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- Integers ----

  logic   is_short;
  dword_t integer_result;

  assign is_short = data_type_i inside {TypeU16, TypeS16};

  // Extending by the sign keeps both the signed order and the unsigned one.
  function automatic dword_t widened(dword_t value, logic short_value, logic is_upper);
    if (!short_value) return value;
    return dword_t'(signed'(value[HalfBits*is_upper+:HalfBits]));
  endfunction

  atomic_alu #(.Width($bits(dword_t))) u_alu (
    .mode_i,
    .is_signed_i(data_type_i inside {TypeS16, TypeS64}),
    .old_i      (widened(s1_q.old, is_short, s1_q.is_upper)),
    .b_i        (widened(s1_q.b, is_short, s1_q.is_upper)),
    .c_i        (widened(s1_q.c, is_short, s1_q.is_upper)),
    .new_o      (integer_result)
  );

  // ---- Floats: rounded to nearest, with subnormals ----

  logic [1:0] halves_valid;
  logic       single_valid, double_valid;
  word_t      halves_sum, single_sum;
  dword_t     double_sum;

  for (genvar i = 0; i < 2; i++) begin : g_half
    fp_fma #(.ExpBits(HalfExpBits), .FracBits(HalfFracBits)) u_adder (
      .clk_i, .rst_ni, .op_i(OpHadd2), .mods_i('0),
      .valid_i(s1_valid_q && data_type_i inside {TypeF16, TypeF16x2}),
      .a_i    (s1_q.old[HalfBits*i+:HalfBits]), .b_i(s1_q.b[HalfBits*i+:HalfBits]), .c_i('0),
      .valid_o(halves_valid[i]), .d_o(halves_sum[HalfBits*i+:HalfBits])
    );
  end

  fp_fma #(.ExpBits(SingleExpBits), .FracBits(SingleFracBits)) u_single_adder (
    .clk_i, .rst_ni, .op_i(OpFadd), .mods_i('0),
    .valid_i(s1_valid_q && data_type_i == TypeF32),
    .a_i    (word_t'(s1_q.old)), .b_i(word_t'(s1_q.b)), .c_i('0),
    .valid_o(single_valid), .d_o(single_sum)
  );

  fp_fma #(.ExpBits(DoubleExpBits), .FracBits(DoubleFracBits)) u_double_adder (
    .clk_i, .rst_ni, .op_i(OpDadd), .mods_i('0),
    .valid_i(s1_valid_q && data_type_i == TypeF64),
    .a_i    (s1_q.old), .b_i(s1_q.b), .c_i('0),
    .valid_o(double_valid), .d_o(double_sum)
  );

  // ---- The result ----

  always_comb
    case (data_type_i)
      TypeF16, TypeF16x2: {valid_o, new_o} = {&halves_valid, {2{halves_sum}}};
      TypeF32:            {valid_o, new_o} = {single_valid, {2{single_sum}}};
      TypeF64:            {valid_o, new_o} = {double_valid, double_sum};
      TypeU16, TypeS16:   {valid_o, new_o} = {s1_valid_q, {4{integer_result[HalfBits-1:0]}}};
      default:            {valid_o, new_o} = {s1_valid_q, integer_result};
    endcase
endmodule
