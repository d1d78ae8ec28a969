// The terms of a tensor core's dot product, and how FP16 and FP32 operands become them.
package tensor_pkg;
  import wg_float_pkg::*;

  localparam int Products = 4;
  localparam int Terms    = 1 + Products;  // term 0 is c, and term N is product N - 1

  // ---- Finite terms ----

  localparam int HalfPrecision = HalfFracBits + 1;  // bits in a significand, with the hidden one

  // Nothing is normalised: a product's significand may be anything below 4, and a subnormal's is
  // below 1. There are as many fraction bits as FP32 has, and no guard bits.
  localparam int TermBits = 2 + SingleFracBits;
  localparam int SumBits  = 1 + $clog2(Terms) + TermBits;  // with a sign

  typedef logic [SingleExpBits-1:0]   exponent_t;  // biased as FP32's is, whatever the format
  typedef logic [2*HalfPrecision-1:0] product_t;
  typedef logic [TermBits-1:0]        significand_t;
  typedef logic [SumBits-1:0]         sum_t;

  // An FP16 operand, unpacked.
  typedef struct packed {
    logic                     sign;
    logic [HalfExpBits-1:0]   exponent;
    logic [HalfPrecision-1:0] significand;
  } factor_t;

  // A product, or the accumulator.
  typedef struct packed {
    logic         sign;
    exponent_t    exponent;  // 0 for a zero, so that it cannot push the other terms out
    significand_t significand;
  } term_t;

  // A subnormal has no hidden one, and has the exponent of the least normal number.
  function automatic factor_t factor_of(half_t x);
    return '{sign:        x.sign,
             exponent:    x.exponent == '0 ? HalfExpBits'(1) : x.exponent,
             significand: {x.exponent != '0, x.fraction}};
  endfunction

  // The term a * b, given the product of their significands.
  function automatic term_t term_of(factor_t a, factor_t b, product_t product);
    exponent_t exponent;
    exponent = exponent_t'(a.exponent) + exponent_t'(b.exponent) +
               exponent_t'(SingleBias - 2 * HalfBias);
    return '{sign:        a.sign ^ b.sign,
             exponent:    a.significand == '0 || b.significand == '0 ? '0 : exponent,
             significand: {product, (TermBits - $bits(product_t))'(0)}};
  endfunction

  // The same, where no wg_multiplier is wanted.
  function automatic term_t product_term(half_t a, half_t b);
    factor_t x, y;
    x = factor_of(a);
    y = factor_of(b);
    return term_of(x, y, x.significand * y.significand);
  endfunction

  // An FP16 accumulator is the term c * 1. Synthesis turns that multiplication into wires.
  localparam half_t HalfOne = '{sign: 1'b0, exponent: HalfExpBits'(HalfBias), fraction: '0};

  function automatic term_t half_term(half_t c);
    return product_term(c, HalfOne);
  endfunction

  function automatic term_t single_term(single_t c);
    return '{sign:        c.sign,
             exponent:    c.exponent != '0 ? c.exponent : exponent_t'(c.fraction != '0),
             significand: significand_t'({c.exponent != '0, c.fraction})};
  endfunction

  // ---- Infinite terms ----

  // An exponent and a fraction side by side, so that numbers are in the order of their bits.
  typedef logic [HalfExpBits+HalfFracBits-1:0]     half_magnitude_t;
  typedef logic [SingleExpBits+SingleFracBits-1:0] single_magnitude_t;

  localparam half_magnitude_t   HalfInfinity   = {{HalfExpBits{1'b1}}, HalfFracBits'(0)};
  localparam single_magnitude_t SingleInfinity = {{SingleExpBits{1'b1}}, SingleFracBits'(0)};

  // Whether a term is infinite. A NaN counts as both infinities, as their sum would be, so the OR
  // over the terms describes the result.
  typedef struct packed {
    logic minus, plus;
  } infinities_t;

  localparam infinities_t Finite = '{minus: 1'b0, plus: 1'b0}, Plus = '{minus: 1'b0, plus: 1'b1};
  localparam infinities_t Minus  = '{minus: 1'b1, plus: 1'b0}, Nan  = '{minus: 1'b1, plus: 1'b1};

  function automatic infinities_t product_infinities(half_t a, half_t b);
    half_magnitude_t x, y;
    x = {a.exponent, a.fraction};
    y = {b.exponent, b.fraction};
    if (x < HalfInfinity && y < HalfInfinity) return Finite;
    if (x > HalfInfinity || y > HalfInfinity) return Nan;
    if (x == '0 || y == '0)                   return Nan;
    return a.sign ^ b.sign ? Minus : Plus;
  endfunction

  function automatic infinities_t half_infinities(half_t c);
    return product_infinities(c, HalfOne);
  endfunction

  function automatic infinities_t single_infinities(single_t c);
    if (c.exponent != '1) return Finite;
    if (c.fraction != '0) return Nan;
    return c.sign ? Minus : Plus;
  endfunction

endpackage
