// Takes the magnitude of a floating-point number apart, for fp_fma. Combinational.
//
//     exponent field    the number is              significand     exponent
//     all zeros         subnormal, or zero         0.fraction      1, as the least normal's
//     all ones          special: infinite or NaN   1.fraction      the field
//     any other         normal                     1.fraction      the field
module fma_unpack #(
  parameter int ExpBits  = 8,
  parameter int FracBits = 23
) (
  input  logic [ExpBits-1:0]  exponent_i,
  input  logic [FracBits-1:0] fraction_i,
  input  logic                ftz_i,          // a subnormal counts as zero
  input  logic                enable_i,       // without it the significand is held at zero
  output logic [ExpBits-1:0]  exponent_o,
  output logic [FracBits:0]   significand_o,
  output logic                special_o
);
  logic subnormal;

  assign subnormal     = exponent_i == '0;
  assign special_o     = exponent_i == '1;
  assign exponent_o    = subnormal ? ExpBits'(1) : exponent_i;
  assign significand_o = !enable_i || (subnormal && ftz_i) ? '0 : {!subnormal, fraction_i};
endmodule
