// The machine ISA as the execution units see it: an opcode and one word of modifiers.
// docs/isa.md says what each means.
//
// The build target `isa_tables` writes the parts between BEGIN and END from base/isa/opcodes.def.
package isa_pkg;

  // The low three bits mean the same for FP32, FP64 and FP16.
  typedef enum logic [7:0] {
    // BEGIN opcodes
    // Integer
    OpMov      = 8'h00, OpSel      = 8'h01, OpIadd     = 8'h02, OpIscadd   = 8'h03,
    OpImad     = 8'h04, OpIabs     = 8'h05, OpImin     = 8'h06, OpImax     = 8'h07,
    OpIsetp    = 8'h08, OpPsetp    = 8'h09, OpLop      = 8'h0a, OpShl      = 8'h0b,
    OpShr      = 8'h0c, OpShf      = 8'h0d, OpBrev     = 8'h0e, OpBfe      = 8'h0f,
    OpBfi      = 8'h10, OpPrmt     = 8'h11, OpPopc     = 8'h12, OpFlo      = 8'h13,
    // FP32
    OpFadd     = 8'h20, OpFmul     = 8'h21, OpFfma     = 8'h22, OpFmin     = 8'h23,
    OpFmax     = 8'h24, OpFsetp    = 8'h25, OpFmad     = 8'h26,
    // FP64
    OpDadd     = 8'h28, OpDmul     = 8'h29, OpDfma     = 8'h2a, OpDmin     = 8'h2b,
    OpDmax     = 8'h2c, OpDsetp    = 8'h2d,
    // FP16, two values a register
    OpHadd2    = 8'h30, OpHmul2    = 8'h31, OpHfma2    = 8'h32, OpHmin2    = 8'h33,
    OpHmax2    = 8'h34, OpHsetp2   = 8'h35,
    // Conversions
    OpI2i      = 8'h38, OpI2f      = 8'h39, OpF2i      = 8'h3a, OpF2f      = 8'h3b,
    OpFrnd     = 8'h3c,
    // Special functions and the tensor core
    OpMufu     = 8'h40, OpIpa      = 8'h41, OpHmma     = 8'h48,
    // Memory and textures
    OpLd       = 8'h50, OpSt       = 8'h51, OpAtom     = 8'h52, OpRed      = 8'h53,
    OpMembar   = 8'h54, OpTex      = 8'h55,
    // Between the lanes of a warp
    OpShfl     = 8'h58, OpVote     = 8'h59, OpMatch    = 8'h5a, OpWarpsync = 8'h5b,
    OpBrdiv    = 8'h5c,
    // Control
    OpNop      = 8'h60, OpS2r      = 8'h61, OpBra      = 8'h62, OpCall     = 8'h63,
    OpRet      = 8'h64, OpExit     = 8'h65, OpBar      = 8'h66, OpSys      = 8'h67,
    OpTrap     = 8'h68, OpB2r      = 8'h69,
    // Divergence with a stack of tokens
    OpSsy      = 8'h70, OpSync     = 8'h71, OpPbk      = 8'h72, OpBrk      = 8'h73,
    // Divergence with barrier registers
    OpBssy     = 8'h78, OpBsync    = 8'h79, OpBreak    = 8'h7a, OpBmov     = 8'h7b,
    OpBset     = 8'h7c, OpYield    = 8'h7d
    // END opcodes
  } op_e;

  // The values of the modifiers. Those of `mode` depend on the opcode.
  // BEGIN values
  typedef enum logic [1:0] {RoundNearest, RoundZero, RoundDown, RoundUp} round_e;
  typedef enum logic [3:0] {
    CompareFalse, CompareLt, CompareEq, CompareLe, CompareGt, CompareNe, CompareGe, CompareNum,
    CompareNan, CompareLtu, CompareEqu, CompareLeu, CompareGtu, CompareNeu, CompareGeu, CompareTrue
  } compare_e;
  typedef enum logic [1:0] {CombineAnd, CombineOr, CombineXor, CombineChain} combine_e;
  typedef enum logic [3:0] {
    TypeU8, TypeS8, TypeU16, TypeS16, TypeU32, TypeS32, TypeU64, TypeS64, TypeF16, TypeF32, TypeF64,
    TypeF16x2, TypeB128
  } type_e;
  typedef enum logic [3:0] {MulLow, MulHigh, MulWide, MulLow24, MulHigh24} multiply_mode_e;
  typedef enum logic [3:0] {LogicAnd, LogicOr, LogicXor} logic_mode_e;
  typedef enum logic [3:0] {
    FunnelLeftWrap, FunnelLeftClamp, FunnelLeft64, FunnelRightWrap, FunnelRightClamp, FunnelRight64
  } funnel_mode_e;
  typedef enum logic [3:0] {
    PermuteIndex, PermuteF4e, PermuteB4e, PermuteRc8, PermuteEcl, PermuteEcr, PermuteRc16
  } permute_mode_e;
  typedef enum logic [3:0] {FindPosition, FindShiftAmount, FindLeadingZeros} find_mode_e;
  typedef enum logic [3:0] {HalfLow, HalfHigh} half_mode_e;
  typedef enum logic [3:0] {
    SfuRcp, SfuRsqrt, SfuSqrt, SfuLg2, SfuEx2, SfuSin, SfuCos, SfuSinFixed, SfuCosFixed, SfuRcp64,
    SfuRsqrt64
  } sfu_mode_e;
  // END values

  // Its choices are plain bits, so that a pattern such as '{sat: 1'b1, default: '0} is legal.
  typedef struct packed {
    logic [2:0] space;      // decode_pkg's space_e, of a memory instruction
    logic [3:0] from_type;  // type_e, of a conversion's source
    logic [3:0] to_type;    // type_e, of the result
    logic [3:0] mode;       // one of the *_mode_e above, as the opcode says; ISCADD's shift
    logic [1:0] combine;    // combine_e
    logic [3:0] compare;    // compare_e: true if: {unordered, greater, equal, less}
    logic       carry;      // the predicate input is the carry in
    logic       is_signed;
    logic       abs_b;      // the source loses its sign,
    logic       abs_a;
    logic       neg_c;      // and is then negated
    logic       neg_b;
    logic       neg_a;
    logic       sat;        // clamp the result
    logic       ftz;        // flush subnormals to zero
    logic [1:0] round;      // round_e
  } mods_t;

endpackage
