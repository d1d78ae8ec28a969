// The layouts of FP16 and FP32, for RTL that works in just those formats.
package wg_float_pkg;

  localparam int HalfExpBits   = 5, HalfFracBits   = 10;
  localparam int SingleExpBits = 8, SingleFracBits = 23;

  localparam int HalfBias   = 2 ** (HalfExpBits - 1) - 1;
  localparam int SingleBias = 2 ** (SingleExpBits - 1) - 1;

  typedef struct packed {
    logic                    sign;
    logic [HalfExpBits-1:0]  exponent;
    logic [HalfFracBits-1:0] fraction;
  } half_t;

  typedef struct packed {
    logic                      sign;
    logic [SingleExpBits-1:0]  exponent;
    logic [SingleFracBits-1:0] fraction;
  } single_t;

  // The one NaN that NVIDIA's chips give in each format.
  localparam half_t   HalfNan   = '{sign: 1'b0, exponent: '1, fraction: '1};
  localparam single_t SingleNan = '{sign: 1'b0, exponent: '1, fraction: '1};

endpackage
