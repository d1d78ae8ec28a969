// The machine ISA as the execution units see it: an opcode and one word of modifiers.
// docs/isa.md says what each means. A test checks this package against the table in base/isa.
package isa_pkg;

  typedef enum logic [7:0] {
    // INT32
    OpMov  = 8'h00, OpSel  = 8'h01, OpIadd = 8'h02, OpIscadd = 8'h03, OpImad  = 8'h04,
    OpIabs = 8'h05, OpImin = 8'h06, OpImax = 8'h07, OpIsetp  = 8'h08, OpPsetp = 8'h09,
    OpLop  = 8'h0a, OpShl  = 8'h0b, OpShr  = 8'h0c, OpShf    = 8'h0d, OpBrev  = 8'h0e,
    OpBfe  = 8'h0f, OpBfi  = 8'h10, OpPrmt = 8'h11, OpPopc   = 8'h12, OpFlo   = 8'h13,
    // FP32, FP64 and packed FP16. The low three bits mean the same in all three.
    OpFadd  = 8'h20, OpDadd  = 8'h28, OpHadd2  = 8'h30,
    OpFmul  = 8'h21, OpDmul  = 8'h29, OpHmul2  = 8'h31,
    OpFfma  = 8'h22, OpDfma  = 8'h2a, OpHfma2  = 8'h32,
    OpFmin  = 8'h23, OpDmin  = 8'h2b, OpHmin2  = 8'h33,
    OpFmax  = 8'h24, OpDmax  = 8'h2c, OpHmax2  = 8'h34,
    OpFsetp = 8'h25, OpDsetp = 8'h2d, OpHsetp2 = 8'h35,
    OpFmad  = 8'h26,
    // Conversions
    OpI2i = 8'h38, OpI2f = 8'h39, OpF2i = 8'h3a, OpF2f = 8'h3b, OpFrnd = 8'h3c,
    // Special function unit and tensor core
    OpMufu = 8'h40, OpIpa = 8'h41, OpHmma = 8'h48
  } op_e;

  typedef enum logic [1:0] {RoundNearest, RoundZero, RoundDown, RoundUp} round_e;

  typedef enum logic [1:0] {CombineAnd, CombineOr, CombineXor, CombineChain} combine_e;

  typedef enum logic [3:0] {
    TypeU8, TypeS8, TypeU16, TypeS16, TypeU32, TypeS32, TypeU64, TypeS64, TypeF16, TypeF32, TypeF64
  } type_e;

  // The values of the mode field, by opcode.
  typedef enum logic [3:0] {MulLow, MulHigh, MulWide, MulLow24, MulHigh24} multiply_mode_e;
  typedef enum logic [3:0] {LogicAnd, LogicOr, LogicXor} logic_mode_e;
  typedef enum logic [3:0] {
    FunnelLeftWrap,  FunnelLeftClamp,  FunnelLeft64,
    FunnelRightWrap, FunnelRightClamp, FunnelRight64
  } funnel_mode_e;
  typedef enum logic [3:0] {
    PermuteIndex, PermuteF4e, PermuteB4e, PermuteRc8, PermuteEcl, PermuteEcr, PermuteRc16
  } permute_mode_e;
  typedef enum logic [3:0] {FindPosition, FindShiftAmount, FindLeadingZeros} find_mode_e;
  typedef enum logic [3:0] {HalfLow, HalfHigh} half_mode_e;
  typedef enum logic [3:0] {
    SfuRcp, SfuRsqrt, SfuSqrt, SfuLg2, SfuEx2, SfuSin, SfuCos, SfuSinFixed, SfuCosFixed,
    SfuRcp64, SfuRsqrt64
  } sfu_mode_e;

  typedef struct packed {
    logic [2:0] space;      // memory instructions only
    logic [3:0] from_type;  // type_e of a conversion's source
    logic [3:0] to_type;    // type_e of the result
    logic [3:0] mode;
    logic [1:0] combine;    // combine_e
    logic [3:0] compare;    // true if: {unordered, greater, equal, less}
    logic       carry;      // the predicate input is the carry in
    logic       is_signed;
    logic       abs_b;
    logic       abs_a;
    logic       neg_c;
    logic       neg_b;
    logic       neg_a;
    logic       sat;
    logic       ftz;
    logic [1:0] round;      // round_e
  } mods_t;

endpackage
