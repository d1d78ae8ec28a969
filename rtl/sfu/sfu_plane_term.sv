// All that can be known of the FP32 product u * v without multiplying. Combinational.
// A subnormal factor counts as zero.
module sfu_plane_term
  import wg_float_pkg::*;
  import sfu_pkg::*;
(
  input  single_t      u_i, v_i,
  output significand_t u_o, v_o,     // for the multiplier; zero if the factor is
  output logic         sign_o,       // these are the product's
  output biased_t      exponent_o,
  output infinities_t  infinities_o
);
  logic u_zero, v_zero, u_special, v_special;  // special: infinite or NaN

  assign u_zero    = u_i.exponent == '0;
  assign v_zero    = v_i.exponent == '0;
  assign u_special = u_i.exponent == '1;
  assign v_special = v_i.exponent == '1;

  assign u_o    = u_zero ? '0 : {1'b1, u_i.fraction};
  assign v_o    = v_zero ? '0 : {1'b1, v_i.fraction};
  assign sign_o = u_i.sign ^ v_i.sign;

  // A zero gets the least exponent, so that it cannot push the other terms out.
  assign exponent_o = u_zero || v_zero ? '0 : biased_t'(u_i.exponent) + biased_t'(v_i.exponent);

  // A factor is NaN, or is infinite beside a zero.
  logic nan, special;

  assign nan     = (u_special && (u_i.fraction != '0 || v_zero)) ||
                   (v_special && (v_i.fraction != '0 || u_zero));
  assign special = u_special || v_special;

  assign infinities_o = '{minus: nan || (special && sign_o), plus: nan || (special && !sign_o)};
endmodule
