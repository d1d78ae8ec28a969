// The types that convert_lane converts among, and the one form in which it holds them all.
package convert_pkg;
  import isa_pkg::*;
  import unit_pkg::*;

  typedef logic [$bits(type_e)-1:0] type_t;  // a type_e, as mods_t holds it

  // The widest integer and the widest float set the datapath's widths.
  localparam int MagnitudeBits = $bits(dword_t);
  localparam int FieldBits     = 11;  // FP64's exponent
  localparam int FractionBits  = 52;

  typedef logic [MagnitudeBits-1:0]        magnitude_t;
  typedef logic [FieldBits-1:0]            field_t;     // a biased exponent
  typedef logic [FractionBits-1:0]         fraction_t;
  typedef logic [$clog2(FractionBits)-1:0] places_t;    // how many bits follow a binary point

  // Unbiased. FP64 reaches from -1074 to 1024, and differences of two exponents twice as far.
  typedef logic signed [FieldBits+1:0] exponent_t;

  // That of an integer's top bit, when its bottom bit is worth 1.
  localparam exponent_t TopBit = exponent_t'(MagnitudeBits - 1);

  // A float of any format, in FP64's places. The field keeps its own bias, and a shorter fraction
  // is padded on the right.
  typedef struct packed {
    logic      sign;
    field_t    field;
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
    return t >= TypeF16;
  endfunction

  function automatic logic is_wide(type_t t);
    return t inside {TypeU64, TypeS64, TypeF64};
  endfunction

  // ---- Integers ----

  function automatic logic is_signed(type_t t);
    return t inside {TypeS8, TypeS16, TypeS32, TypeS64};
  endfunction

  // The greatest unsigned integer of t's width.
  function automatic magnitude_t integer_ones(type_t t);
    case (t)
      TypeU8,  TypeS8:  return magnitude_t'({8{1'b1}});
      TypeU16, TypeS16: return magnitude_t'({16{1'b1}});
      TypeU32, TypeS32: return magnitude_t'({32{1'b1}});
      default:          return '1;
    endcase
  endfunction

  function automatic magnitude_t top_bit(type_t t);
    case (t)
      TypeU8,  TypeS8:  return magnitude_t'(1) << 7;
      TypeU16, TypeS16: return magnitude_t'(1) << 15;
      TypeU32, TypeS32: return magnitude_t'(1) << 31;
      default:          return magnitude_t'(1) << 63;
    endcase
  endfunction

  // The greatest magnitude that an integer of this type and sign can have.
  function automatic magnitude_t integer_limit(type_t t, logic sign);
    if (is_signed(t)) return sign ? top_bit(t) : integer_ones(t) >> 1;
    return sign ? '0 : integer_ones(t);
  endfunction

  // The low bits of x as an integer of type t, extended to 64 bits.
  function automatic dword_t extend(type_t t, dword_t x);
    case (t)
      TypeU8:  return dword_t'(x[7:0]);
      TypeU16: return dword_t'(x[15:0]);
      TypeU32: return dword_t'(x[31:0]);
      TypeS8:  return dword_t'(signed'(x[7:0]));
      TypeS16: return dword_t'(signed'(x[15:0]));
      TypeS32: return dword_t'(signed'(x[31:0]));
      default: return x;
    endcase
  endfunction

  // ---- Floats ----

  localparam int HalfFieldBits   = 5, HalfFractionBits   = 10;
  localparam int SingleFieldBits = 8, SingleFractionBits = 23;

  typedef struct packed {
    logic                        sign;
    logic [HalfFieldBits-1:0]    field;
    logic [HalfFractionBits-1:0] fraction;
  } half_t;

  typedef struct packed {
    logic                          sign;
    logic [SingleFieldBits-1:0]    field;
    logic [SingleFractionBits-1:0] fraction;
  } single_t;

  function automatic places_t fraction_bits(type_t t);
    case (t)
      TypeF16: return places_t'(HalfFractionBits);
      TypeF32: return places_t'(SingleFractionBits);
      default: return places_t'(FractionBits);
    endcase
  endfunction

  // The field of an infinity or a NaN.
  function automatic field_t special_field(type_t t);
    case (t)
      TypeF16: return field_t'({HalfFieldBits{1'b1}});
      TypeF32: return field_t'({SingleFieldBits{1'b1}});
      default: return '1;
    endcase
  endfunction

  // The field of 1.0.
  function automatic field_t bias(type_t t);
    return special_field(t) >> 1;
  endfunction

  // The low bits of x as a float of type t.
  function automatic float_t spread(type_t t, dword_t x);
    half_t   half   = half_t'(x);
    single_t single = single_t'(x);
    case (t)
      TypeF16: return {half.sign, field_t'(half.field),
                       half.fraction, {FractionBits - HalfFractionBits{1'b0}}};
      TypeF32: return {single.sign, field_t'(single.field),
                       single.fraction, {FractionBits - SingleFractionBits{1'b0}}};
      default: return x;
    endcase
  endfunction

  // The inverse of `spread`.
  function automatic dword_t gather(type_t t, float_t x);
    case (t)
      TypeF16: return dword_t'({x.sign, x.field[HalfFieldBits-1:0],
                                x.fraction[FractionBits-1 -: HalfFractionBits]});
      TypeF32: return dword_t'({x.sign, x.field[SingleFieldBits-1:0],
                                x.fraction[FractionBits-1 -: SingleFractionBits]});
      default: return x;
    endcase
  endfunction

endpackage
