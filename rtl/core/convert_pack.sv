// S5 of convert_lane: makes a rounded number into a value of the result's type. Combinational.
module convert_pack
  import unit_pkg::*;
  import convert_pkg::*;
(
  input  control_t   control_i,
  input  magnitude_t rounded_i,   // in units of the result's last place
  input  places_t    places_i,    // how many of its bits follow the point
  input  exponent_t  exponent_i,  // of the bit before the point
  input  logic       too_big_i,   // for any integer
  output dword_t     result_o
);
  type_t to;
  logic  sign;

  assign to   = control_i.to_type;
  assign sign = control_i.sign;

  // ---- An integer: clamp, negate and extend ----

  magnitude_t limit, magnitude;
  logic       out_of_range;

  assign limit        = integer_limit(to, sign);
  assign out_of_range = control_i.special || too_big_i || rounded_i > limit;
  assign magnitude    = control_i.sat && out_of_range ? limit : rounded_i;

  // ---- A float ----

  // Before the point stands 1; or 0 in a subnormal; or 2 if rounding carried all the way.
  typedef struct packed {
    logic [1:0] units;
    fraction_t  fraction;
  } significand_t;

  significand_t significand;
  exponent_t    field;
  biased_t      biased, all_ones;
  logic         zero, overflow, to_infinity, nan, at_least_one;
  float_t       number, clamped;

  // FRND leaves a varying number of places, so the point is shifted back to where FP64 has it.
  // units - 1 is then -1 for a subnormal, and +1 after a carry in rounding.
  assign significand = significand_t'(rounded_i) << (places_t'(FractionBits) - places_i);
  assign field       = exponent_i + exponent_t'(bias(to)) + exponent_t'(significand.units) -
                       exponent_t'(1);
  assign biased      = biased_t'(field);
  assign all_ones    = special_field(to);
  assign zero        = significand == '0 || (control_i.ftz && field <= 0);
  assign overflow    = field >= exponent_t'(all_ones);
  assign to_infinity = round_pkg::overflows_to_infinity(control_i.round, sign);

  always_comb begin
    if (control_i.special) number = '{sign: sign, field: all_ones, fraction: significand.fraction};
    else if (zero)         number = '{sign: sign, field: '0, fraction: '0};
    else if (!overflow)    number = '{sign: sign, field: biased, fraction: significand.fraction};
    else if (to_infinity)  number = '{sign: sign, field: all_ones, fraction: '0};
    else                   number = '{sign: sign, field: all_ones - 1'b1, fraction: '1};
  end

  // .sat clamps to [+0, 1], and takes a NaN to +0.
  assign nan          = control_i.special && significand.fraction != '0;
  assign at_least_one = field >= exponent_t'(bias(to));  // as an infinity is, and no zero

  always_comb begin
    if (sign || nan)       clamped = '0;
    else if (at_least_one) clamped = '{sign: 1'b0, field: bias(to), fraction: '0};
    else                   clamped = number;
  end

  assign result_o = is_float(to) ? gather(to, control_i.sat ? clamped : number)
                                 : extend(to, sign ? -magnitude : magnitude);
endmodule
