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
  logic         zero, overflow, nan, at_least_one;
  float_t       number, clamped;

  assign significand = significand_t'(rounded_i) << (places_t'(FractionBits) - places_i);
  assign field       = exponent_i + exponent_t'(bias(to)) + exponent_t'(significand.units) -
                       exponent_t'(1);
  assign zero        = significand == '0 || control_i.ftz && field <= 0;
  assign overflow    = field >= exponent_t'(special_field(to));

  always_comb begin
    if (control_i.special) number = '{sign, special_field(to), significand.fraction};
    else if (zero)         number = '{sign, '0, '0};
    else if (!overflow)    number = '{sign, field_t'(field), significand.fraction};
    else if (round_pkg::overflows_to_infinity(control_i.round, sign))
                           number = '{sign, special_field(to), '0};
    else                   number = '{sign, special_field(to) - 1'b1, '1};  // the largest
  end

  // .sat clamps to [+0, 1], and takes a NaN to +0.
  assign nan          = control_i.special && significand.fraction != '0;
  assign at_least_one = field >= exponent_t'(bias(to));  // as an infinity is, and no zero

  always_comb begin
    if (sign || nan)       clamped = '0;
    else if (at_least_one) clamped = '{1'b0, bias(to), '0};
    else                   clamped = number;
  end

  assign result_o = is_float(to) ? gather(to, control_i.sat ? clamped : number)
                                 : extend(to, sign ? -magnitude : magnitude);
endmodule
