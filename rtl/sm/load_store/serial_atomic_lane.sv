// The one lane for the rarer shared atomics: floating-point sums, and integers of 16 and 64 bits.
// It takes a value a clock, and answers in order. The type may change only when it is empty.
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
    atomic_mode_e mode;
    type_e        data_type;
    logic         is_upper;
    dword_t       old, b, c;
  } s1_t;

  logic s1_valid_q;
  s1_t  s1_d, s1_q;

  assign s1_d = '{mode: mode_i, data_type: data_type_i, is_upper: is_upper_i,
                  old: old_i, b: b_i, c: c_i};

  always_ff @(posedge clk_i)
    if (!rst_ni) s1_valid_q <= 1'b0;
    else         s1_valid_q <= valid_i;

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- Integers ----

  logic   is_short, integer_valid;
  dword_t integer_result;

  assign is_short      = s1_q.data_type inside {TypeU16, TypeS16};
  assign integer_valid = s1_valid_q &&
                         !(s1_q.data_type inside {TypeF16, TypeF16x2, TypeF32, TypeF64});

  // Extending by the sign keeps both the signed order and the unsigned one.
  function automatic dword_t widened(dword_t value, logic short_value, logic is_upper);
    if (!short_value) return value;
    return dword_t'(signed'(value[HalfBits*is_upper+:HalfBits]));
  endfunction

  atomic_alu #(.Width($bits(dword_t))) u_alu (
    .mode_i     (s1_q.mode),
    .is_signed_i(s1_q.data_type inside {TypeS16, TypeS64}),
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
      .valid_i(s1_valid_q && s1_q.data_type inside {TypeF16, TypeF16x2}),
      .a_i    (s1_q.old[HalfBits*i+:HalfBits]), .b_i(s1_q.b[HalfBits*i+:HalfBits]), .c_i('0),
      .valid_o(halves_valid[i]), .d_o(halves_sum[HalfBits*i+:HalfBits])
    );
  end

  fp_fma #(.ExpBits(SingleExpBits), .FracBits(SingleFracBits)) u_single_adder (
    .clk_i, .rst_ni, .op_i(OpFadd), .mods_i('0),
    .valid_i(s1_valid_q && s1_q.data_type == TypeF32),
    .a_i    (word_t'(s1_q.old)), .b_i(word_t'(s1_q.b)), .c_i('0),
    .valid_o(single_valid), .d_o(single_sum)
  );

  fp_fma #(.ExpBits(DoubleExpBits), .FracBits(DoubleFracBits)) u_double_adder (
    .clk_i, .rst_ni, .op_i(OpDadd), .mods_i('0),
    .valid_i(s1_valid_q && s1_q.data_type == TypeF64),
    .a_i    (s1_q.old), .b_i(s1_q.b), .c_i('0),
    .valid_o(double_valid), .d_o(double_sum)
  );

  // ---- The result, from whichever has one ----

  logic [3:0] results_valid;

  assign results_valid = {&halves_valid, single_valid, double_valid, integer_valid};
  assign valid_o       = results_valid != '0;

  always_comb
    if (&halves_valid)     new_o = {2{halves_sum}};
    else if (single_valid) new_o = {2{single_sum}};
    else if (double_valid) new_o = double_sum;
    else if (is_short)     new_o = {4{integer_result[HalfBits-1:0]}};
    else                   new_o = integer_result;

`ifndef SYNTHESIS
  results_do_not_collide: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_o |-> $onehot(results_valid));
`endif
endmodule
