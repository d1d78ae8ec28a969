// The range reductions that need x in fixed point. They share one shifter. Combinational.
//
//                                +-- ex2:      floor(x), and x - floor(x)
//     significand --> shifter ---+
//                                +-- sin, cos: a sign, and the angle within its quadrant
module sfu_fixed_point
  import sfu_pkg::*;
(
  input  logic      sign_i,
  input  exponent_t exponent_i,
  input  extended_t significand_i,  // for sin and cos, in quadrants
  input  logic      cosine_i,
  output exponent_t floor_o,        // for ex2, if |x| is below 2^(ExpBits - 1)
  output fraction_t remainder_o,
  output logic      sine_sign_o,    // for sin and cos
  output fraction_t angle_o
);
  // The significand starts as far left as it can matter: any further, it would be a number of whole
  // turns. A larger exponent wraps the distance around to a huge one, which leaves zero, as it
  // should.
  localparam int QuadrantBits = 2;
  localparam int FieldBits    = $bits(extended_t) + QuadrantBits + FracBits;
  localparam int TopExponent  = FieldBits - 1 - FracBits;

  logic [ExpBits-1:0]                    integer_part;  // of |x|
  fraction_t                             fraction;
  logic [FieldBits-ExpBits-FracBits-1:0] unused_turns;
  logic                                  unused_sticky;

  wg_align_shifter #(.Width(FieldBits), .DistanceBits($bits(exponent_t))) u_shifter (
    .value_i({significand_i, QuadrantBits'(0), fraction_t'(0)}),
    .distance_i(exponent_t'(TopExponent) - exponent_i),
    .shifted_o({unused_turns, integer_part, fraction}), .sticky_o(unused_sticky)
  );

  // ex2: inverting the bits negates, to within the last place. Only an integer is negated exactly.
  logic inverted;

  assign inverted    = sign_i && fraction != '0;
  assign remainder_o = inverted ? ~fraction : fraction;

  always_comb begin
    if (inverted)    floor_o = ~exponent_t'(integer_part);
    else if (sign_i) floor_o = -exponent_t'(integer_part);
    else             floor_o = exponent_t'(integer_part);
  end

  // sin and cos: the table holds the first quadrant. The second is its mirror image, and the other
  // two are their negatives. The cosine is a quadrant ahead of the sine, and is an even function.
  logic second_half_turn, mirrored;

  assign {second_half_turn, mirrored} = QuadrantBits'(integer_part) + QuadrantBits'(cosine_i);

  assign sine_sign_o = (sign_i && !cosine_i) ^ second_half_turn;
  assign angle_o     = mirrored ? ~fraction : fraction;
endmodule
