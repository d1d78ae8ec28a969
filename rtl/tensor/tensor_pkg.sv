// The terms of a tensor core's dot product, and how FP16 and FP32 operands become them.
package tensor_pkg;

  // ---- Operands ----

  localparam int HalfExpBits   = 5, HalfFracBits   = 10;
  localparam int SingleExpBits = 8, SingleFracBits = 23;

  localparam int HalfBias   = 2 ** (HalfExpBits - 1) - 1;
  localparam int SingleBias = 2 ** (SingleExpBits - 1) - 1;

  // Magnitudes are in the order of their bits, so they compare as integers do.
  typedef struct packed {
    logic [HalfExpBits-1:0]  exponent;
    logic [HalfFracBits-1:0] fraction;
  } half_magnitude_t;

  typedef struct packed {
    logic [SingleExpBits-1:0]  exponent;
    logic [SingleFracBits-1:0] fraction;
  } single_magnitude_t;

  typedef struct packed {
    logic            sign;
    half_magnitude_t magnitude;
  } half_t;

  typedef struct packed {
    logic              sign;
    single_magnitude_t magnitude;
  } single_t;

  localparam half_magnitude_t   HalfInfinity   = '{exponent: '1, fraction: '0};
  localparam single_magnitude_t SingleInfinity = '{exponent: '1, fraction: '0};

  localparam half_t   HalfOne   = {1'b0, HalfExpBits'(HalfBias), HalfFracBits'(0)};
  localparam half_t   HalfNan   = '{sign: 1'b0, magnitude: '1};
  localparam single_t SingleNan = '{sign: 1'b0, magnitude: '1};

  // ---- Finite terms ----

  localparam int HalfPrecision = HalfFracBits + 1;  // bits in a significand, with the hidden one

  // Nothing is normalised: a product's significand may be anything below 4, and a subnormal's is
  // below 1. There are as many fraction bits as FP32 has, and no guard bits.
  localparam int TermBits = 2 + SingleFracBits;
  localparam int SumBits  = 1 + 5 + SingleFracBits;  // a sign, and five terms' sum, below 32

  typedef logic [SingleExpBits-1:0]   exponent_t;  // biased as FP32's is, whatever the format
  typedef logic [2*HalfPrecision-1:0] product_t;
  typedef logic [TermBits-1:0]        significand_t;
  typedef logic [SumBits-1:0]         sum_t;

  // A product, or the accumulator.
  typedef struct packed {
    logic         sign;
    exponent_t    exponent;  // 0 for a zero, so that it cannot push the other terms out
    significand_t significand;
  } term_t;

  function automatic logic [HalfPrecision-1:0] half_significand(half_magnitude_t x);
    return {x.exponent != '0, x.fraction};
  endfunction

  // A subnormal has the exponent of the least normal number.
  function automatic exponent_t half_exponent(logic [HalfExpBits-1:0] field);
    return field == '0 ? exponent_t'(1) : exponent_t'(field);
  endfunction

  // The term a * b, given the product of their significands.
  function automatic term_t term_of(half_t a, half_t b, product_t product);
    exponent_t exponent;
    exponent = half_exponent(a.magnitude.exponent) + half_exponent(b.magnitude.exponent) +
               exponent_t'(SingleBias - 2 * HalfBias);
    return '{sign:        a.sign ^ b.sign,
             exponent:    a.magnitude == '0 || b.magnitude == '0 ? '0 : exponent,
             significand: {product, (TermBits - $bits(product_t))'(0)}};
  endfunction

  // The same for a constant b, which needs no wg_multiplier.
  function automatic term_t product_term(half_t a, half_t b);
    return term_of(a, b, half_significand(a.magnitude) * half_significand(b.magnitude));
  endfunction

  function automatic term_t half_term(half_t c);
    return product_term(c, HalfOne);
  endfunction

  function automatic term_t single_term(single_t c);
    logic normal;
    normal = c.magnitude.exponent != '0;
    return '{sign:        c.sign,
             exponent:    normal ? c.magnitude.exponent : exponent_t'(c.magnitude != '0),
             significand: significand_t'({normal, c.magnitude.fraction})};
  endfunction

  // ---- Infinite terms ----

  // Whether a term is infinite. A NaN counts as both infinities, as their sum would be, so the OR
  // over the terms describes the result.
  typedef struct packed {
    logic minus, plus;
  } infinities_t;

  localparam infinities_t Finite = '{minus: 1'b0, plus: 1'b0}, Plus = '{minus: 1'b0, plus: 1'b1};
  localparam infinities_t Minus  = '{minus: 1'b1, plus: 1'b0}, Nan  = '{minus: 1'b1, plus: 1'b1};

  function automatic infinities_t product_infinities(half_t a, half_t b);
    if (a.magnitude < HalfInfinity && b.magnitude < HalfInfinity) return Finite;
    if (a.magnitude > HalfInfinity || b.magnitude > HalfInfinity) return Nan;
    if (a.magnitude == '0 || b.magnitude == '0)                   return Nan;
    return a.sign ^ b.sign ? Minus : Plus;
  endfunction

  function automatic infinities_t half_infinities(half_t c);
    return product_infinities(c, HalfOne);
  endfunction

  function automatic infinities_t single_infinities(single_t c);
    if (c.magnitude < SingleInfinity) return Finite;
    if (c.magnitude > SingleInfinity) return Nan;
    return c.sign ? Minus : Plus;
  endfunction

endpackage
