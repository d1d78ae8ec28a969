// Makes a floating-point number of a dot product's sum: FP32 by truncating, or FP16 by rounding to
// nearest-even. Subnormals are kept, and a zero is positive. Combinational.
module tensor_normalise
  import wg_float_pkg::*;
  import tensor_pkg::*;
(
  input  logic        sign_i,
  input  sum_t        magnitude_i,   // with SingleFracBits fraction bits
  input  exponent_t   exponent_i,
  input  infinities_t infinities_i,  // unless it is Finite, the inputs above mean nothing
  input  logic        half_i,
  output single_t     result_o       // FP16 is in the low half
);
  localparam int Top = SumBits - 1;

  // ---- Normalise ----

  typedef logic [SingleExpBits:0]       wide_exponent_t;  // that of the top bit needs one more bit
  typedef logic [$clog2(SumBits+1)-1:0] shift_t;

  // The exponents of the least normal numbers.
  localparam wide_exponent_t LeastSingle = 1;
  localparam wide_exponent_t LeastHalf   = wide_exponent_t'(1 - HalfBias + SingleBias);

  shift_t         zeros, shift;
  wide_exponent_t top_exponent, max_shift;
  exponent_t      field;  // the exponent, as the result's format stores it
  sum_t           normalised;

  wg_leading_zeros #(.Width(SumBits)) u_zeros (.value_i(magnitude_i), .count_o(zeros));

  // Each place to the left lowers the exponent, and the shift stops at the least normal one: what
  // then lacks a leading one is subnormal.
  assign top_exponent = exponent_i + wide_exponent_t'(Top - SingleFracBits);
  assign max_shift    = top_exponent - (half_i ? LeastHalf : LeastSingle);
  assign shift        = wide_exponent_t'(zeros) < max_shift ? zeros : shift_t'(max_shift);
  assign normalised   = magnitude_i << shift;

  // The terms of this may wrap around, but the exponent of a normal result fits.
  assign field = normalised[Top] ? exponent_t'(max_shift) + 1'b1 - exponent_t'(shift) : '0;

  // ---- Round to FP16 ----

  localparam int Last = Top - HalfFracBits;  // the lowest bit that FP16 keeps

  // A sum of products can be far beyond FP16, so its exponent has one more bit.
  typedef logic [$bits(half_magnitude_t):0] rounded_t;

  logic     increment;
  rounded_t rounded;

  assign increment = round_pkg::increments(isa_pkg::RoundNearest, sign_i, normalised[Last],
                                           normalised[Last-1], |normalised[Last-2:0]);

  // A carry out of the fraction runs into the exponent, which is just what should happen.
  assign rounded = rounded_t'({field, normalised[Top-1:Last]}) + rounded_t'(increment);

  // ---- Pack ----

  half_t   half;
  single_t single;

  always_comb begin
    if (infinities_i == Nan)                     half = HalfNan;
    else if (infinities_i != Finite)             half = {infinities_i.minus, HalfInfinity};
    else if (rounded > rounded_t'(HalfInfinity)) half = {sign_i, HalfInfinity};
    else half = {sign_i && rounded != '0, half_magnitude_t'(rounded)};
  end

  always_comb begin
    if (infinities_i == Nan)         single = SingleNan;
    else if (infinities_i != Finite) single = {infinities_i.minus, SingleInfinity};
    else single = {sign_i && magnitude_i != '0, field, normalised[Top-1 -: SingleFracBits]};
  end

  assign result_o = half_i ? single_t'(half) : single;
endmodule
