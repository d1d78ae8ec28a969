// S1 of convert_lane: reads a source of any type as a sign, a magnitude and an exponent.
// Combinational.
//
// A NaN is replaced by whatever the later stages will turn into NVIDIA's result. That depends on
// whether either type has 64 bits:
//
//                  Both narrower        Either of 64 bits
//   to an integer  0                    only the top bit set
//   to a float     7fff or 7fffffff     the sign and payload kept, and made quiet
module convert_unpack
  import isa_pkg::*;
  import unit_pkg::*;
  import convert_pkg::*;
(
  input  type_t      from_i, to_i,
  input  logic       ftz_i,
  input  dword_t     a_i,
  output logic       special_o,    // an infinity or a NaN
  output logic       sign_o,
  output exponent_t  exponent_o,   // the magnitude's top bit is worth 2 ** exponent
  output magnitude_t magnitude_o
);
  // ---- As an integer ----

  dword_t extended;
  logic   negative;

  assign extended = extend(from_i, a_i);
  assign negative = is_signed(from_i) && extended[MagnitudeBits-1];

  // ---- As a float ----

  localparam int PadBits = MagnitudeBits - 1 - FractionBits;  // below the fraction

  float_t    source;
  logic      normal, special, nan, flush, wide;
  biased_t   field;
  fraction_t fraction;

  assign source  = spread(from_i, a_i);
  assign normal  = source.field != '0;
  assign special = source.field == special_field(from_i);
  assign nan     = special && source.fraction != '0;
  assign wide    = is_wide(from_i) || is_wide(to_i);

  // .ftz touches only FP32 values, and not those on their way to FP16.
  assign flush = ftz_i && !normal && from_i == TypeF32 && to_i != TypeF16;

  // A subnormal has the exponent of the least normal number, and no leading one.
  assign field = normal ? source.field : biased_t'(1);

  always_comb begin
    if (flush)     fraction = '0;
    else if (!nan) fraction = source.fraction;
    else if (wide) fraction = {1'b1, source.fraction[FractionBits-2:0]};
    else           fraction = '1;
  end

  // ---- Choose ----

  always_comb begin
    if (!is_float(from_i)) begin
      special_o   = 1'b0;
      sign_o      = negative;
      exponent_o  = TopBit;
      magnitude_o = negative ? -extended : extended;
    end else if (nan && !is_float(to_i)) begin
      special_o   = 1'b0;
      sign_o      = is_signed(to_i);
      exponent_o  = TopBit;
      magnitude_o = wide ? top_bit(to_i) : '0;
    end else begin
      special_o   = special;
      sign_o      = source.sign && (wide || !nan);
      exponent_o  = exponent_t'(field) - exponent_t'(bias(from_i));
      magnitude_o = {normal, fraction, {PadBits{1'b0}}};
    end
  end
endmodule
