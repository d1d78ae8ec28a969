// The decisions of IEEE 754 rounding, for a number held as a sign and a magnitude.
package round_pkg;
  import isa_pkg::*;

  typedef logic [$bits(round_e)-1:0] mode_t;  // a round_e, as mods_t holds it

  // Whether a directed mode points away from zero for this sign.
  function automatic logic points_outward(mode_t mode, logic sign);
    return mode == (sign ? RoundDown : RoundUp);
  endfunction

  // Whether the magnitude grows by one in its last place. `last` is the lowest bit that is kept,
  // `guard` the bit below it (some books' round bit), and `sticky` the OR of all the rest.
  function automatic logic increments(mode_t mode, logic sign, last, guard, sticky);
    logic nearest, outward;
    nearest = mode == RoundNearest;
    outward = points_outward(mode, sign);
    unique case ({guard, sticky})
      2'b00: return 1'b0;
      2'b01: return outward;
      2'b10: return nearest ? last : outward;
      2'b11: return nearest || outward;
    endcase
  endfunction

  // Whether too large a result becomes infinity. Otherwise it is the largest finite number.
  function automatic logic overflows_to_infinity(mode_t mode, logic sign);
    return mode == RoundNearest || points_outward(mode, sign);
  endfunction

endpackage
