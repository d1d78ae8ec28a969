// The types that convert_lane converts among, and the one form in which it holds them all.
package convert_pkg;
  import isa_pkg::*;
  import unit_pkg::*;
  import wg_float_pkg::*;

  typedef logic [$bits(type_e)-1:0] type_t;  // a type_e, as mods_t holds it

  // The widest integer and the widest float set the datapath's widths.
  localparam int MagnitudeBits = $bits(dword_t);
  localparam int FieldBits     = 11;  // FP64's exponent
  localparam int FractionBits  = 52;

  typedef logic [MagnitudeBits-1:0]        magnitude_t;
  typedef logic [FieldBits-1:0]            biased_t;    // an exponent field
  typedef logic [FractionBits-1:0]         fraction_t;
  typedef logic [$clog2(FractionBits)-1:0] places_t;    // how many bits follow a binary point

  // Unbiased. FP64 reaches from -1074 to infinity's 1024, and a difference twice as far.
  typedef logic signed [FieldBits+1:0] exponent_t;

  // That of an integer's top bit, when its bottom bit is worth 1.
  localparam exponent_t TopBit = exponent_t'(MagnitudeBits - 1);

  // A float of any format, in FP64's places. The field keeps its own bias, and a shorter fraction
  // is padded on the right.
  typedef struct packed {
    logic      sign;
    biased_t   field;
    fraction_t fraction;
  } float_t;

  // What S1 of convert_lane tells the later stages.
  typedef struct packed {
    logic             special;  // an infinity or a NaN
    logic             sign;
    logic             sat;      // clamp an integer to its range, or a float to [+0, 1]
    logic             ftz;      // flush a subnormal result to zero
    round_pkg::mode_t round;
    type_t            to_type;
  } control_t;

  function automatic logic is_float(type_t t);
    return t inside {TypeF16, TypeF32, TypeF64};
  endfunction

  function automatic logic is_wide(type_t t);
    return t inside {TypeU64, TypeS64, TypeF64};
  endfunction

  // ---- Integers ----

  localparam int ByteBits = $bits(byte), ShortBits = $bits(shortint);

  function automatic logic is_signed(type_t t);
    return t inside {TypeS8, TypeS16, TypeS32, TypeS64};
  endfunction

  // The greatest unsigned integer of t's width.
  function automatic magnitude_t integer_ones(type_t t);
    unique case (t)
      TypeU8,  TypeS8:  return magnitude_t'({ByteBits{1'b1}});
      TypeU16, TypeS16: return magnitude_t'({ShortBits{1'b1}});
      TypeU32, TypeS32: return magnitude_t'({WordBits{1'b1}});
      default:          return '1;
    endcase
  endfunction

  function automatic magnitude_t top_bit(type_t t);
    unique case (t)
      TypeU8,  TypeS8:  return magnitude_t'(1) << (ByteBits - 1);
      TypeU16, TypeS16: return magnitude_t'(1) << (ShortBits - 1);
      TypeU32, TypeS32: return magnitude_t'(1) << (WordBits - 1);
      default:          return magnitude_t'(1) << (MagnitudeBits - 1);
    endcase
  endfunction

  // The greatest magnitude that an integer of this type and sign can have.
  function automatic magnitude_t integer_limit(type_t t, logic sign);
    if (is_signed(t)) return sign ? top_bit(t) : integer_ones(t) >> 1;
    return sign ? '0 : integer_ones(t);
  endfunction

  // The low bits of x as an integer of type t, extended to 64 bits.
  function automatic dword_t extend(type_t t, dword_t x);
    unique case (t)
      TypeU8:  return dword_t'(x[ByteBits-1:0]);
      TypeU16: return dword_t'(x[ShortBits-1:0]);
      TypeU32: return dword_t'(x[WordBits-1:0]);
      TypeS8:  return dword_t'(signed'(x[ByteBits-1:0]));
      TypeS16: return dword_t'(signed'(x[ShortBits-1:0]));
      TypeS32: return dword_t'(signed'(x[WordBits-1:0]));
      default: return x;
    endcase
  endfunction

  // ---- Floats ----

  function automatic places_t fraction_bits(type_t t);
    unique case (t)
      TypeF16: return places_t'(HalfFracBits);
      TypeF32: return places_t'(SingleFracBits);
      default: return places_t'(FractionBits);
    endcase
  endfunction

  // The field of an infinity or a NaN.
  function automatic biased_t special_field(type_t t);
    unique case (t)
      TypeF16: return biased_t'({HalfExpBits{1'b1}});
      TypeF32: return biased_t'({SingleExpBits{1'b1}});
      default: return '1;
    endcase
  endfunction

  // The field of 1.0.
  function automatic biased_t bias(type_t t);
    return special_field(t) >> 1;
  endfunction

  // The low bits of x as a float of type t.
  function automatic float_t spread(type_t t, dword_t x);
    half_t   half   = half_t'(x);
    single_t single = single_t'(x);
    unique case (t)
      TypeF16: return {half.sign, biased_t'(half.exponent),
                       half.fraction, {FractionBits - HalfFracBits{1'b0}}};
      TypeF32: return {single.sign, biased_t'(single.exponent),
                       single.fraction, {FractionBits - SingleFracBits{1'b0}}};
      default: return x;
    endcase
  endfunction

  // The inverse of `spread`.
  function automatic dword_t gather(type_t t, float_t x);
    unique case (t)
      TypeF16: return dword_t'({x.sign, x.field[HalfExpBits-1:0],
                                x.fraction[FractionBits-1 -: HalfFracBits]});
      TypeF32: return dword_t'({x.sign, x.field[SingleExpBits-1:0],
                                x.fraction[FractionBits-1 -: SingleFracBits]});
      default: return x;
    endcase
  endfunction

endpackage
