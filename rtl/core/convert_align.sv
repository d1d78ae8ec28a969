// S3 of convert_lane: shifts a normalised number right, until bit 0 is the last place of the
// result. Combinational.
//
//   Result          Exponent of the bit before its point    Bits after the point
//   an integer      0                                       none
//   a float         the number's, or the least normal one   all that the format has
//   FRND's float    the number's, or 0                      those of them worth 1 or more
module convert_align
  import convert_pkg::*;
(
  input  type_t      to_i,
  input  logic       integral_i,    // FRND
  input  logic       ftz_i,
  input  exponent_t  exponent_i,    // of the top bit of normalised_i
  input  magnitude_t normalised_i,
  output exponent_t  exponent_o,    // of the bit before the result's point
  output places_t    places_o,      // how many of the kept bits follow that point
  output magnitude_t kept_o,        // the number in units of the last place
  output logic       guard_o,       // the next bit, worth half: the textbooks' round bit
  output logic       sticky_o,      // whether any bit after that is set
  output logic       too_big_o      // for any integer
);
  // ---- Where the last place is ----

  exponent_t fraction_places, least_normal;
  exponent_t top_place;  // the bit of kept_o at which the number's top bit belongs

  assign fraction_places = exponent_t'(fraction_bits(to_i));
  assign least_normal    = exponent_t'(1) - exponent_t'(bias(to_i));

  always_comb begin
    if (!is_float(to_i) || (integral_i && exponent_i < 0)) begin
      exponent_o = '0;
      places_o   = '0;
      top_place  = exponent_i;
    end else if (integral_i && exponent_i < fraction_places) begin
      exponent_o = exponent_i;
      places_o   = places_t'(exponent_i);
      top_place  = exponent_i;
    end else if (exponent_i < least_normal && !ftz_i) begin  // subnormal
      exponent_o = least_normal;
      places_o   = places_t'(fraction_places);
      top_place  = fraction_places - (least_normal - exponent_i);
    end else begin  // With .ftz a tiny number keeps its precision too, and S5 flushes it.
      exponent_o = exponent_i;
      places_o   = places_t'(fraction_places);
      top_place  = fraction_places;
    end
  end

  // ---- The shift. It stops one place short, so that the guard bit is still there. ----

  exponent_t  distance;
  magnitude_t guarded;
  logic       fills, dropped_ones;

  assign distance = TopBit - exponent_t'(1) - top_place;

  wg_align_shifter #(.Width(MagnitudeBits), .DistanceBits($bits(exponent_t))) u_shifter (
    .value_i(normalised_i), .distance_i(distance), .shifted_o(guarded), .sticky_o(dropped_ones)
  );

  // An integer that takes all 64 bits is in place already, and is exact. Its distance is -1, which
  // the shifter reads as a huge one, so its guard bit is 0.
  assign fills = top_place == TopBit;

  assign kept_o    = fills ? normalised_i : guarded >> 1;
  assign guard_o   = guarded[0];
  assign sticky_o  = dropped_ones && !fills;
  assign too_big_o = top_place > TopBit;
endmodule
