// The last two stages of MUFU and IPA: make a floating-point result of the fixed-point number y.
// It is truncated, never rounded; below the least normal number it becomes zero.
// Latency 2, one operation a clock, never stalls.
//   S5 rebuild:   undo the range reduction, which leaves a sign, a magnitude and a scale
//   S6 normalise: move the leading one to the top, and pack
module sfu_normalise
  import wg_float_pkg::*;
  import sfu_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_ni,
  input  logic    valid_i,
  input  value_t  y_i,      // two's complement,
  input  point_t  point_i,  // with this many fraction bits
  input  form_t   form_i,
  output single_t d_o       // or a double_high_t; two clocks after valid_i
);
  logic s5_valid_q;

  always_ff @(posedge clk_i)
    if (!rst_ni) s5_valid_q <= 1'b0;
    else         s5_valid_q <= valid_i;

  // ---- S5: rebuild ----

  localparam int MagnitudeBits = PlaneBits - 1;

  typedef logic [MagnitudeBits-1:0] magnitude_t;

  typedef struct packed {
    logic       sign;
    magnitude_t magnitude;
    exponent_t  scale;  // the result is the magnitude times 2 to this power
    logic       infinite;
    logic       nan;
    logic       fp64;
  } s5_t;

  s5_t s5_d, s5_q;

  // A logarithm is the operand's exponent plus its table's value, less that value's last two bits.
  localparam int LogPoint = LogTablePoint - 2;

  exponent_t log_whole;
  value_t    logarithm;
  logic      y_negative, log_negative;

  assign log_whole    = form_i.exponent + exponent_t'(y_i[TableBits-1:LogTablePoint]);
  assign logarithm    = value_t'(signed'({log_whole, y_i[LogTablePoint-1 -: LogPoint]}));
  assign log_negative = logarithm[PlaneBits-1];
  assign y_negative   = y_i[PlaneBits-1];

  always_comb begin
    unique case (form_i.kind)
      Scaled: begin
        s5_d.sign      = form_i.sign ^ y_negative;
        s5_d.magnitude = magnitude_t'(y_negative ? -y_i : y_i);
        s5_d.scale     = form_i.exponent - exponent_t'(point_i);
      end
      // Silicon takes this magnitude by inverting the bits, with no carry in.
      Logarithm: begin
        s5_d.sign      = log_negative;
        s5_d.magnitude = magnitude_t'(log_negative ? ~logarithm : logarithm);
        s5_d.scale     = exponent_t'(-LogPoint);
      end
      // Power, Zero, Infinite and Nan.
      default: begin
        s5_d.sign      = form_i.sign;
        s5_d.magnitude = magnitude_t'(form_i.kind == Power);
        s5_d.scale     = form_i.exponent;
      end
    endcase
  end

  assign s5_d.infinite = form_i.kind == Infinite;
  assign s5_d.nan      = form_i.kind == Nan;
  assign s5_d.fp64     = form_i.fp64;

  always_ff @(posedge clk_i) if (valid_i) s5_q <= s5_d;

  // ---- S6: normalise and pack ----

  single_t                            s6_d, s6_q;
  logic [$clog2(MagnitudeBits+1)-1:0] zeros;
  magnitude_t                         normalised;
  exponent_t                          exponent;  // of the leading one
  exponent_t                          bias;      // of the result's format

  wg_leading_zeros #(.Width(MagnitudeBits)) u_zeros (.value_i(s5_q.magnitude), .count_o(zeros));

  assign normalised = s5_q.magnitude << zeros;
  assign exponent   = s5_q.scale + exponent_t'(MagnitudeBits - 1) - exponent_t'(zeros);
  assign bias       = s5_q.fp64 ? exponent_t'(DoubleBias) : exponent_t'(SingleBias);

  logic zero, overflow, underflow;

  assign zero      = s5_q.magnitude == '0;
  assign overflow  = !zero && exponent > bias;
  assign underflow = zero || exponent <= -bias;

  logic [DoubleExpBits-1:0] field;  // the exponent as it is stored
  fraction_t                fraction;

  always_comb begin
    if (s5_q.infinite || overflow) begin
      field    = '1;
      fraction = '0;
    end else if (underflow) begin
      field    = '0;
      fraction = '0;
    end else begin
      field    = DoubleExpBits'(exponent + bias);
      fraction = normalised[MagnitudeBits-2 -: FracBits];
    end
  end

  always_comb begin
    if (s5_q.nan)       s6_d = SingleNan;
    else if (s5_q.fp64) s6_d = {s5_q.sign, field, fraction[FracBits-1 -: DoubleFracBits]};
    else                s6_d = {s5_q.sign, ExpBits'(field), fraction};
  end

  always_ff @(posedge clk_i) if (s5_valid_q) s6_q <= s6_d;

  assign d_o = s6_q;

  logic unused_bits;  // the hidden one, and what is truncated
  assign unused_bits = ^{normalised[MagnitudeBits-1], normalised[MagnitudeBits-Precision-1:0]};

`ifndef SYNTHESIS
  leading_one_reaches_the_top: assert property (@(posedge clk_i) disable iff (!rst_ni)
    s5_valid_q && !zero |-> normalised[MagnitudeBits-1]);

  logarithm_has_its_point_in_place: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && form_i.kind == Logarithm |-> point_i == point_t'(LogTablePoint));
`endif
endmodule
