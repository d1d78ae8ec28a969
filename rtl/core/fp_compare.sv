// One lane of floating-point comparison, minimum and maximum, in any binary format.
// Latency 1, one operation a clock.
//   S1 compare: order the operands as sign and magnitude, then pick one and answer the predicate
module fp_compare
  import isa_pkg::*;
  import fp_pkg::*;
  import compare_pkg::*;
#(
  parameter  int ExpBits  = 8,
  parameter  int FracBits = 23,
  localparam int Width    = 1 + ExpBits + FracBits
) (
  input  logic             clk_i,
  input  logic             valid_i,
  input  op_e              op_i,      // its low bits are Min, Max or Setp
  input  mods_t            mods_i,    // ftz, neg_a, neg_b, abs_a, abs_b, compare and combine
  input  logic [Width-1:0] a_i, b_i,
  input  logic             p_i,
  output logic [Width-1:0] d_o,       // the result of Min or Max
  output logic             p_o        // the result of Setp
);
  // An exponent and a fraction side by side, so that numbers are in the order of their bits.
  typedef logic [ExpBits+FracBits-1:0] magnitude_t;

  typedef struct packed {
    logic       sign;
    magnitude_t magnitude;
  } float_t;

  localparam bit KeepsPayload = keeps_nan_payload(Width);

  localparam magnitude_t Infinity = {{ExpBits{1'b1}}, FracBits'(0)};
  localparam float_t     QuietBit = Width'({1'b1, (FracBits - 1)'(0)});
  localparam float_t     OnlyNan  = '{sign: 1'b0, magnitude: '1};

  function automatic float_t modified(float_t x, logic absolute, negate, ftz);
    return '{sign:      (x.sign && !absolute) ^ negate,
             magnitude: ftz && x.magnitude[FracBits +: ExpBits] == '0 ? '0 : x.magnitude};
  endfunction

  // ---- S1: compare ----

  typedef struct packed {
    float_t chosen;
    logic   predicate;
  } s1_t;

  s1_t       s1_d, s1_q;
  float_t    a, b;
  logic      a_nan, b_nan, equal, a_below, wants_least;
  relation_e relation;

  assign a     = modified(a_i, mods_i.abs_a, mods_i.neg_a, mods_i.ftz);
  assign b     = modified(b_i, mods_i.abs_b, mods_i.neg_b, mods_i.ftz);
  assign a_nan = a.magnitude > Infinity;
  assign b_nan = b.magnitude > Infinity;

  // The two zeros compare as equal, but for Min and Max -0 is below +0.
  assign equal   = a.magnitude == b.magnitude && (a.sign == b.sign || a.magnitude == '0);
  assign a_below = a.sign != b.sign ? a.sign : (a.magnitude < b.magnitude) != a.sign;

  assign relation       = a_nan || b_nan ? Unordered : equal ? Equal : a_below ? Less : Greater;
  assign s1_d.predicate = combine(mods_i.combine, |(relation & mods_i.compare), p_i);

  // With one NaN the result is the other operand. With two, no modifier changes b's sign.
  assign wants_least = function_e'(op_i) == Min;
  assign s1_d.chosen = a_nan && b_nan         ? (KeepsPayload ? b_i | QuietBit : OnlyNan)
                     : a_nan                  ? b
                     : b_nan                  ? a
                     : a_below == wants_least ? a : b;

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  assign d_o = s1_q.chosen;
  assign p_o = s1_q.predicate;

  logic unused_control;  // the opcode's upper bits name the format; the rest is for other datapaths
  assign unused_control = ^{op_i[$left(op_i):$bits(function_e)], mods_i.space, mods_i.from_type,
                            mods_i.to_type, mods_i.mode, mods_i.carry, mods_i.is_signed,
                            mods_i.neg_c, mods_i.sat, mods_i.round};

`ifndef SYNTHESIS
  nan_is_chosen_only_from_two: assert property (@(posedge clk_i)
    valid_i && s1_d.chosen.magnitude > Infinity |-> a_nan && b_nan);

  minus_zero_is_the_lesser_zero: assert property (@(posedge clk_i)
    valid_i && a.magnitude == '0 && b.magnitude == '0 && a.sign != b.sign |->
      s1_d.chosen.sign == wants_least && relation == Equal);
`endif
endmodule
