// The formats of the special function unit, and what its stages hand to one another.
package sfu_pkg;
  import wg_float_pkg::*;

  // ---- Operands and results ----

  localparam int ExpBits   = SingleExpBits;
  localparam int FracBits  = SingleFracBits;
  localparam int Precision = FracBits + 1;  // bits in a significand, with the hidden one

  localparam int DoubleExpBits  = 11;  // the high word of FP64, which is as wide as FP32
  localparam int DoubleFracBits = ExpBits + FracBits - DoubleExpBits;
  localparam int DoubleBias     = 2 ** (DoubleExpBits - 1) - 1;

  typedef logic [FracBits-1:0]  fraction_t;
  typedef logic [Precision-1:0] significand_t;

  typedef struct packed {
    logic                      sign;
    logic [DoubleExpBits-1:0]  exponent;
    logic [DoubleFracBits-1:0] fraction;
  } double_high_t;

  // A significand, with the bits that an angle keeps beyond FP32's precision.
  localparam int GuardBits = 8;

  typedef struct packed {
    logic                 hidden;
    fraction_t            fraction;
    logic [GuardBits-1:0] guard;
  } extended_t;

  // An exponent with no bias, of either format.
  typedef logic signed [DoubleExpBits:0] exponent_t;

  // The classes of operand that MUFU tells apart. A subnormal counts as zero.
  typedef enum logic [2:0] {
    IsZero, IsPositive, IsNegative, IsPlusInfinity, IsMinusInfinity, IsNan
  } class_e;

  // ---- The tables ----

  // Cosine shares the sine's table, and the FP64 seeds share those of rcp and rsqrt.
  typedef enum logic [2:0] {TableRcp, TableRsqrt, TableSqrt, TableLg2, TableEx2, TableSin} table_e;

  // A table's argument is a fraction. The roots' tables span two octaves, so theirs has one more
  // bit on top. The upper bits are the index of a segment, and the rest an offset within it.
  localparam int ArgumentBits = 1 + FracBits;
  localparam int IndexBits    = 7;  // a table has at most 128 segments
  localparam int OffsetBits   = ArgumentBits - IndexBits;
  localparam int SquareBits   = 15;  // the upper bits of the offset's square; all that C2 needs

  typedef logic [ArgumentBits-1:0] argument_t;
  typedef logic [IndexBits-1:0]    index_t;
  typedef logic [OffsetBits-1:0]   offset_t;
  typedef logic [SquareBits-1:0]   square_t;

  // One segment's quadratic. The widths are those of NVIDIA's chips, where the result's last place
  // sets them. The coefficients are unsigned; sfu_interpolate knows their signs.
  localparam int C0Bits = 26, C1Bits = 17, C2Bits = 11;

  typedef struct packed {
    logic [C0Bits-1:0] c0;
    logic [C1Bits-1:0] c1;
    logic [C2Bits-1:0] c2;
  } row_t;

  // ---- IPA's terms ----

  typedef logic [ExpBits:0] biased_t;  // a product's exponent: the sum of two exponent fields

  // Whether a term is infinite. A NaN counts as both infinities, as their sum would be, so the OR
  // over the terms describes the result.
  typedef struct packed {
    logic minus, plus;
  } infinities_t;

  // ---- The number y, which is a table's value or a plane's ----

  localparam int TablePoint    = 40;                      // fraction bits, at most
  localparam int LogTablePoint = 38;                      // those of lg2's table
  localparam int TableBits     = $clog2(4) + TablePoint;  // unsigned, and below 4

  localparam int PlanePoint = 2 * FracBits;  // fraction bits, as in an exact product
  localparam int PlaneLimit = 4 + 4 + 2;     // each product is below 4, and c below 2
  localparam int PlaneBits  = 1 + $clog2(PlaneLimit) + PlanePoint;  // with a sign

  typedef logic [TableBits-1:0]         table_value_t;
  typedef logic [PlaneBits-1:0]         value_t;  // two's complement
  typedef logic [$clog2(PlaneBits)-1:0] point_t;  // a count of fraction bits

  // How sfu_normalise makes a result of y.
  typedef enum logic [2:0] {
    Scaled,     // y * 2^exponent
    Logarithm,  // y + exponent
    Power,      // 2^exponent exactly. This and those below ignore y.
    Zero,
    Infinite,
    Nan
  } kind_e;

  // All that is known of a result before y is. It travels beside the arithmetic.
  typedef struct packed {
    logic      fp64;  // pack the result as the high word of an FP64 value
    kind_e     kind;
    logic      sign;  // negate the result
    exponent_t exponent;
  } form_t;

endpackage
