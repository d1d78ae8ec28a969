// One lane of the INT32 unit. Latency 2, one operation a clock, never stalls.
//   S1 operate: multiply, shift, compare or rearrange bits. That leaves either the results, in x
//               and p, or two terms and a carry whose sum x + y + p is the result.
//   S2 add:     one adder serves IADD, ISCADD, IMAD and IABS; other results pass it by.
//
//   a, b ----> comparator
//                  | condition
//   a, b ----> logic unit --------------->|\
//   a, b ----> multiplier --------------->| |
//   a, b, c -> funnel shifter, mask ----->| |           .------------------.
//   a, b, c -> byte crossbar ------------>| |--> s1.x ->| x + y + p, which |--> s2.word
//   a -------> bit reversal ------------->| |           | .SAT may clamp,  |
//   a -------> count of ones ------------>| |           | and its carry;   |
//   a -------> count of leading zeros --->|/            |                  |
//   b, ~b, c or 0 -----------------------------> s1.y ->| or else x and p  |
//   a carry, or the condition -----------------> s1.p ->| as they are      |--> s2.p
//                                                       '------------------'
//
// All lanes run the same operation, so int32_unit keeps S2's control once for all of them. S1's
// decoder is here, so that a lane can be replaced whole; synthesis merges the lanes' copies.
module int32_lane
  import isa_pkg::*;
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  logic    clk_i,
  // For S1
  input  logic    valid_i,
  input  op_e     op_i,
  input  mods_t   mods_i,
  input  word_t   a_i, b_i,
  input  dword_t  c_i,          // only IMAD.WIDE reads the high word
  input  logic    p_i,
  // For S2, one clock later
  input  logic    s1_valid_i,
  input  finish_e s1_finish_i,
  // One clock after that
  output dword_t  d_o,          // only IMAD.WIDE writes the high word
  output logic    p_o           // a comparison's outcome, or the carry out
);
  // ---- S1: operate ----

  typedef struct packed {
    logic  p;  // the predicate result, or the carry in
    word_t x;  // the result, or the first term
    word_t y;  // the second term
  } s1_t;

  // The terms' high words have a clock enable of their own, and rest unless the sum is wide.
  typedef struct packed {
    word_t x, y;
  } s1_high_t;

  decoded_t   control;
  bit_field_t field;
  logic       holds, condition;
  word_t      c, bitwise, product, shifted, masked, permuted, leading_one;
  bit_count_t popcount;
  s1_t        s1_d, s1_q;
  s1_high_t   s1_high_d, s1_high_q;

  assign field            = bit_field_t'(b_i);
  assign {s1_high_d.y, c} = c_i;

  int32_decoder u_decoder (.op_i, .mods_i, .control_o(control));

  int32_comparator u_comparator (
    .compare_i(control.compare), .signed_i(mods_i.is_signed), .chain_i(control.chain),
    .below_i(p_i), .a_i, .b_i, .holds_o(holds)
  );

  always_comb begin
    unique case (control.condition)
      IfPredicate:     condition = p_i;
      IfComparison:    condition = holds;
      IfNegative:      condition = a_i[Sign];
      IfPredicateA:    condition = a_i[0];
      IfNotPredicateA: condition = !a_i[0];
      default:         condition = 1'b0;  // Never
    endcase
  end

  int32_logic u_logic (
    .table_i(condition ? control.if_true : control.if_false), .a_i, .b_i, .result_o(bitwise)
  );

  int32_multiplier u_multiplier (
    .enable_i(valid_i && control.x == XProduct), .mode_i(multiply_mode_e'(mods_i.mode)),
    .signed_i(mods_i.is_signed), .a_i, .b_i, .part_o(product), .high_o(s1_high_d.x)
  );

  int32_shifter u_shifter (
    .shift_i(control.shift), .count_i(control.count), .signed_i(mods_i.is_signed),
    .scale_i(bit_index_t'(mods_i.mode)), .field_i(field), .a_i, .b_i, .c_i(c), .shifted_o(shifted)
  );

  int32_field_mask u_field_mask (
    .field_op_i(control.field), .signed_i(mods_i.is_signed), .field_i(field), .a_i, .c_i(c),
    .shifted_i(shifted), .result_o(masked)
  );

  int32_permute u_permute (
    .mode_i(permute_mode_e'(mods_i.mode)), .a_i, .b_i, .c_i(c), .result_o(permuted)
  );

  int32_popcount u_popcount (.value_i(a_i), .count_o(popcount));

  int32_leading_one u_leading_one (
    .mode_i(find_mode_e'(mods_i.mode)), .signed_i(mods_i.is_signed), .a_i, .result_o(leading_one)
  );

  always_comb begin
    unique case (control.x)
      XProduct:    s1_d.x = product;
      XShifted:    s1_d.x = masked;
      XPermuted:   s1_d.x = permuted;
      XReversed:   s1_d.x = {<<{a_i}};  // bit reversal: only wires
      XPopcount:   s1_d.x = word_t'(popcount);
      XLeadingOne: s1_d.x = leading_one;
      default:     s1_d.x = bitwise;    // XLogic
    endcase
  end

  always_comb begin
    unique case (control.y)
      YZero:      s1_d.y = '0;
      YOperandB:  s1_d.y = b_i;
      YInvertedB: s1_d.y = ~b_i;
      YOperandC:  s1_d.y = c;
    endcase
  end

  always_comb begin
    unique case (control.p)
      POne:       s1_d.p = 1'b1;
      PInput:     s1_d.p = p_i;
      PCondition: s1_d.p = condition;
      PCombined:  s1_d.p = compare_pkg::combine(mods_i.combine, condition, p_i);
      default:    s1_d.p = 1'b0;  // PZero
    endcase
  end

  always_ff @(posedge clk_i) if (valid_i) begin
    s1_q <= s1_d;
    if (control.wide) s1_high_q <= s1_high_d;
  end

  // ---- S2: add ----

  typedef struct packed {
    logic  p;
    word_t word;
  } s2_t;

  word_t sum, limit, s2_high_d, s2_high_q;
  logic  carry, high_carry, overflow;
  s2_t   s2_d, s2_q;

  wg_adder #(.Width(WordBits)) u_adder (
    .a_i(s1_q.x), .b_i(s1_q.y), .carry_i(s1_q.p), .sum_o(sum), .carry_o(carry)
  );

  // It waits for the low word's carry. Carry-select would be faster, but S1 sets the clock.
  wg_adder #(.Width(WordBits)) u_high_adder (
    .a_i(s1_high_q.x), .b_i(s1_high_q.y), .carry_i(carry), .sum_o(s2_high_d), .carry_o(high_carry)
  );

  // Terms of one sign have overflowed if their sum has the other.
  assign overflow = s1_q.x[Sign] == s1_q.y[Sign] && sum[Sign] != s1_q.x[Sign];
  assign limit    = {s1_q.x[Sign], {Sign{!s1_q.x[Sign]}}};

  always_comb begin
    unique case (s1_finish_i)
      Pass:         s2_d = '{p: s1_q.p,     word: s1_q.x};
      Add:          s2_d = '{p: carry,      word: sum};
      AddSaturated: s2_d = '{p: carry,      word: overflow ? limit : sum};
      AddWide:      s2_d = '{p: high_carry, word: sum};
    endcase
  end

  always_ff @(posedge clk_i) if (s1_valid_i) begin
    s2_q <= s2_d;
    if (s1_finish_i == AddWide) s2_high_q <= s2_high_d;
  end

  assign d_o = {s2_high_q, s2_q.word};
  assign p_o = s2_q.p;

`ifndef SYNTHESIS
  // The rules at the edges, from docs/units/int32.md. They hold in any state, since a lane has no
  // reset, and with any adder, since that may be an approximate one.
  localparam word_t Least = {1'b1, {Sign{1'b0}}};
  localparam word_t Ones  = '1;

  word_t a_sign;  // copies of it, if a is signed
  logic  will_carry;

  assign a_sign     = {WordBits{mods_i.is_signed && a_i[Sign]}};
  assign will_carry = dword_t'(s1_d.x) + dword_t'(s1_d.y) + dword_t'(s1_d.p) > dword_t'(Ones);

  always @(posedge clk_i) if (valid_i) begin
    case (op_i)
      OpIabs: if (a_i == Least)
        least_integer_is_its_own_magnitude: assert (s1_d.x + s1_d.y + word_t'(s1_d.p) == Least);
      OpIadd: if (mods_i.neg_b && !mods_i.neg_a && !mods_i.carry)
        carry_means_no_borrow: assert (will_carry == (a_i >= b_i));
      OpImad: if (mods_i.mode == MulHigh24 && !mods_i.is_signed)
        high_24_leaves_out_no_top_bit: assert (s1_high_d.x == (s1_d.x >> (WordBits / 2)));
      OpShl: if (b_i >= WordBits)
        long_left_shift_gives_zero: assert (s1_d.x == '0);
      OpShr: if (b_i >= WordBits)
        long_right_shift_gives_the_sign: assert (s1_d.x == a_sign);
      OpShf: if (c == WordBits && mods_i.mode inside {FunnelLeftWrap, FunnelRightWrap})
        wrapped_count_is_modulo_32: assert (s1_d.x == (mods_i.mode == FunnelLeftWrap ? b_i : a_i));
      OpBfe: begin
        if (field.length == '0) begin
          empty_field_extracts_zero: assert (s1_d.x == '0);
        end else if (mods_i.is_signed && int'(field.position) + int'(field.length) > WordBits) begin
          field_past_the_top_takes_the_sign: assert (s1_d.x[Sign] == a_i[Sign]);
        end
      end
      OpBfi: if (field.length == '0 || int'(field.position) >= WordBits)
        empty_field_inserts_nothing: assert (s1_d.x == c);
      OpPrmt: if (mods_i.mode == PermuteRc8)
        replicated_bytes_are_equal: assert (s1_d.x == {WordBits / ByteBits{s1_d.x[ByteBits-1:0]}});
      OpFlo: if (a_i == a_sign)
        nothing_to_find: assert (s1_d.x == (mods_i.mode == FindLeadingZeros ? WordBits : Ones));
      default: ;
    endcase
  end

  always @(posedge clk_i) if (s1_valid_i) begin
    if (s1_finish_i == AddSaturated && s1_q.x[Sign] == s1_q.y[Sign])
      clamped_sum_keeps_the_sign: assert (s2_d.word[Sign] == s1_q.x[Sign]);
  end
`endif
endmodule
