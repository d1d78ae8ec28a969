// What a decoder must know: the fields of an instruction word, and for an opcode with its modifiers
// the class and unit, the operands with their widths, and whether it is legal. All of it is
// combinational. docs/isa.md gives the meanings.
//
// The build target `isa_tables` writes the parts between BEGIN and END from base/isa/opcodes.def.
package decode_pkg;
  import isa_pkg::*;

  // ---- The instruction word ----

  localparam logic [7:0] ZeroRegister  = 8'd255;  // RZ: reads as zeros of any width; drops writes
  localparam logic [2:0] TruePredicate = 3'd7;    // PT: reads as true; drops writes

  typedef struct packed {
    logic       negated;
    logic [2:0] index;
  } predicate_t;

  typedef enum logic [1:0] {
    SourceRegister,
    SourceImmediate,  // as a pair: the high word for FP64, and otherwise zero-extended
    SourceParam,      // the parameter bank, at the byte that the immediate gives
    SourcePredicate   // 1 where predicate `index` is true, else 0
  } source_kind_e;

  typedef struct packed {
    source_kind_e kind;
    logic [7:0]   index;
  } source_t;

  typedef struct packed {
    logic [6:0]  reserved;
    source_t     c, b, a;
    logic [7:0]  d;
    logic [2:0]  p_out;
    predicate_t  p_in;
    predicate_t  guard;      // lanes where it is false do nothing
    op_e         op;
    mods_t       mods;
    logic [31:0] immediate;
  } instruction_t;

  // ---- The modifiers that no datapath reads, and the special registers ----

  // BEGIN values
  typedef enum logic [2:0] {
    SpaceGeneric, SpaceGlobal, SpaceShared, SpaceLocal, SpaceConstant, SpaceParam
  } space_e;
  typedef enum logic [3:0] {
    Geometry1D, Geometry2D, Geometry3D, GeometryCube, GeometryLayered1D, GeometryLayered2D,
    GeometryLayeredCube
  } geometry_e;
  typedef enum logic [3:0] {CacheAll, CacheL2Only, CacheReadOnly, CacheVolatile} cache_mode_e;
  typedef enum logic [3:0] {
    AtomicAdd, AtomicMin, AtomicMax, AtomicInc, AtomicDec, AtomicAnd, AtomicOr, AtomicXor,
    AtomicExch, AtomicCas
  } atomic_mode_e;
  typedef enum logic [3:0] {FenceBlock, FenceDevice, FenceSystem} fence_mode_e;
  typedef enum logic [3:0] {
    TextureBase, TextureLevel, TextureQuad, TextureGradient, TextureFetch, TextureGatherR,
    TextureGatherG, TextureGatherB, TextureGatherA
  } texture_mode_e;
  typedef enum logic [3:0] {ShuffleIndex, ShuffleUp, ShuffleDown, ShuffleButterfly} shuffle_mode_e;
  typedef enum logic [3:0] {VoteAll, VoteAny, VoteUniform} vote_mode_e;
  typedef enum logic [3:0] {BarrierSync, BarrierArrive} barrier_mode_e;
  typedef enum logic [3:0] {ServicePrintf, ServiceAssertFail, ServiceMalloc, ServiceFree} service_e;
  typedef enum logic [3:0] {TrapTrap, TrapUnsupported} trap_mode_e;
  typedef enum logic [4:0] {
    SpecialTidX, SpecialTidY, SpecialTidZ, SpecialBlockX, SpecialBlockY, SpecialBlockZ, SpecialLane,
    SpecialWarpSlot, SpecialWarpSlots, SpecialSm, SpecialSms, SpecialGrid, SpecialLaneMaskEq,
    SpecialLaneMaskLt, SpecialLaneMaskLe, SpecialLaneMaskGt, SpecialLaneMaskGe, SpecialActiveMask,
    SpecialClock, SpecialNanoseconds
  } special_register_e;
  // END values

  // ---- Classes and units ----

  // BEGIN classes
  // Opcodes that share a unit and a rate.
  typedef enum logic [3:0] {
    ClassIntAdd, ClassIntCompare, ClassIntMultiply, ClassIntShift, ClassIntField, ClassIntCount,
    ClassFp32, ClassFp64, ClassFp16, ClassConvert, ClassSfu, ClassTensor, ClassMemory, ClassTexture,
    ClassShuffle, ClassControl
  } class_e;

  // The datapaths. The SM's own blocks execute the classes that have none.
  typedef enum logic [2:0] {
    UnitInt32, UnitFp32, UnitFp64, UnitFp16, UnitConvert, UnitSfu, UnitTensor, UnitNone
  } unit_e;

  function automatic class_e class_of(op_e op);
    case (op)
      OpMov, OpSel, OpIadd, OpIabs, OpPsetp, OpLop:            return ClassIntAdd;
      OpIscadd, OpShl, OpShr, OpShf:                           return ClassIntShift;
      OpImad:                                                  return ClassIntMultiply;
      OpImin, OpImax, OpIsetp:                                 return ClassIntCompare;
      OpBrev, OpBfe, OpBfi, OpPrmt:                            return ClassIntField;
      OpPopc, OpFlo:                                           return ClassIntCount;
      OpFadd, OpFmul, OpFfma, OpFmin, OpFmax, OpFsetp, OpFmad: return ClassFp32;
      OpDadd, OpDmul, OpDfma, OpDmin, OpDmax, OpDsetp:         return ClassFp64;
      OpHadd2, OpHmul2, OpHfma2, OpHmin2, OpHmax2, OpHsetp2:   return ClassFp16;
      OpI2i, OpI2f, OpF2i, OpF2f, OpFrnd:                      return ClassConvert;
      OpMufu, OpIpa:                                           return ClassSfu;
      OpHmma:                                                  return ClassTensor;
      OpLd, OpSt, OpAtom, OpRed, OpMembar:                     return ClassMemory;
      OpTex:                                                   return ClassTexture;
      OpShfl, OpMatch:                                         return ClassShuffle;
      default:                                                 return ClassControl;
    endcase
  endfunction

  function automatic unit_e unit_of(class_e op_class);
    case (op_class)
      ClassIntAdd, ClassIntCompare, ClassIntMultiply, ClassIntShift, ClassIntField, ClassIntCount:
        return UnitInt32;
      ClassFp32:
        return UnitFp32;
      ClassFp64:
        return UnitFp64;
      ClassFp16:
        return UnitFp16;
      ClassConvert:
        return UnitConvert;
      ClassSfu:
        return UnitSfu;
      ClassTensor:
        return UnitTensor;
      default:
        return UnitNone;
    endcase
  endfunction
  // END classes

  // ---- Operands ----

  typedef logic [2:0] width_t;  // consecutive registers: 0 (unused), 1, 2 or 4

  typedef enum logic [2:0] {
    ImmSource,   // the value or the place of a source that is no register, if there is one
    ImmOffset,   // added to the address in a
    ImmTarget,   // the index of an instruction
    ImmSpecial,  // a special_register_e
    ImmMessage   // the index of a TRAP's message
  } immediate_e;

  typedef struct packed {
    width_t     d, a, b, c;
    logic       writes_p, reads_p;
    immediate_e immediate;
  } uses_t;

  function automatic width_t width_of(logic [3:0] data_type);
    case (data_type)
      TypeU64, TypeS64, TypeF64: return 2;
      TypeB128:                  return 4;
      default:                   return 1;
    endcase
  endfunction

  function automatic uses_t operands_of(op_e op, mods_t mods);
    width_t to, from;
    uses_t  uses;

    to   = width_of(mods.to_type);
    from = width_of(mods.from_type);
    // BEGIN operands
    //                     d     a     b     c     P  p  immediate
    case (op)
      OpMov:      uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpSel:      uses = '{1,    1,    1,    0,    0, 1, ImmSource};
      OpIadd:     uses = '{1,    1,    1,    0,    1, 1, ImmSource};
      OpIscadd:   uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpImad:     uses = '{1,    1,    1,    1,    1, 1, ImmSource};
      OpIabs:     uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpImin:     uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpImax:     uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpIsetp:    uses = '{0,    1,    1,    0,    1, 1, ImmSource};
      OpPsetp:    uses = '{0,    1,    0,    0,    1, 1, ImmSource};
      OpLop:      uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpShl:      uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpShr:      uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpShf:      uses = '{1,    1,    1,    1,    0, 0, ImmSource};
      OpBrev:     uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpBfe:      uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpBfi:      uses = '{1,    1,    1,    1,    0, 0, ImmSource};
      OpPrmt:     uses = '{1,    1,    1,    1,    0, 0, ImmSource};
      OpPopc:     uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpFlo:      uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpFadd:     uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpFmul:     uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpFfma:     uses = '{1,    1,    1,    1,    0, 0, ImmSource};
      OpFmin:     uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpFmax:     uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpFsetp:    uses = '{0,    1,    1,    0,    1, 1, ImmSource};
      OpFmad:     uses = '{1,    1,    1,    1,    0, 0, ImmSource};
      OpDadd:     uses = '{2,    2,    2,    0,    0, 0, ImmSource};
      OpDmul:     uses = '{2,    2,    2,    0,    0, 0, ImmSource};
      OpDfma:     uses = '{2,    2,    2,    2,    0, 0, ImmSource};
      OpDmin:     uses = '{2,    2,    2,    0,    0, 0, ImmSource};
      OpDmax:     uses = '{2,    2,    2,    0,    0, 0, ImmSource};
      OpDsetp:    uses = '{0,    2,    2,    0,    1, 1, ImmSource};
      OpHadd2:    uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpHmul2:    uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpHfma2:    uses = '{1,    1,    1,    1,    0, 0, ImmSource};
      OpHmin2:    uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpHmax2:    uses = '{1,    1,    1,    0,    0, 0, ImmSource};
      OpHsetp2:   uses = '{0,    1,    1,    0,    1, 1, ImmSource};
      OpI2i:      uses = '{to,   from, 0,    0,    0, 0, ImmSource};
      OpI2f:      uses = '{to,   from, 0,    0,    0, 0, ImmSource};
      OpF2i:      uses = '{to,   from, 0,    0,    0, 0, ImmSource};
      OpF2f:      uses = '{to,   from, 0,    0,    0, 0, ImmSource};
      OpFrnd:     uses = '{to,   from, 0,    0,    0, 0, ImmSource};
      OpMufu:     uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpIpa:      uses = '{1,    2,    2,    1,    0, 0, ImmSource};
      OpHmma:     uses = '{2,    2,    2,    2,    0, 0, ImmSource};
      OpLd:       uses = '{to,   1,    0,    0,    0, 0, ImmOffset};
      OpSt:       uses = '{0,    1,    to,   0,    0, 0, ImmOffset};
      OpAtom:     uses = '{to,   1,    to,   0,    0, 0, ImmOffset};
      OpRed:      uses = '{0,    1,    to,   0,    0, 0, ImmOffset};
      OpMembar:   uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpTex:      uses = '{to,   1,    2,    0,    0, 0, ImmSource};
      OpShfl:     uses = '{1,    1,    1,    1,    1, 0, ImmSource};
      OpVote:     uses = '{1,    0,    0,    1,    1, 1, ImmSource};
      OpMatch:    uses = '{1,    to,   0,    1,    1, 0, ImmSource};
      OpWarpsync: uses = '{0,    0,    0,    1,    0, 0, ImmSource};
      OpBrdiv:    uses = '{0,    0,    0,    1,    0, 0, ImmTarget};
      OpNop:      uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpS2r:      uses = '{to,   0,    0,    0,    0, 0, ImmSpecial};
      OpBra:      uses = '{0,    0,    0,    0,    0, 0, ImmTarget};
      OpCall:     uses = '{1,    1,    0,    0,    0, 0, ImmSource};
      OpRet:      uses = '{0,    1,    0,    0,    0, 0, ImmSource};
      OpExit:     uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpBar:      uses = '{0,    1,    1,    0,    0, 1, ImmSource};
      OpSys:      uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpTrap:     uses = '{0,    0,    0,    0,    0, 0, ImmMessage};
      OpB2r:      uses = '{1,    0,    0,    0,    1, 0, ImmSource};
      OpSsy:      uses = '{0,    0,    0,    0,    0, 0, ImmTarget};
      OpSync:     uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpPbk:      uses = '{0,    0,    0,    0,    0, 0, ImmTarget};
      OpBrk:      uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpBssy:     uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpBsync:    uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpBreak:    uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      OpBmov:     uses = '{1,    0,    0,    0,    0, 0, ImmSource};
      OpBset:     uses = '{0,    1,    0,    0,    0, 0, ImmSource};
      OpYield:    uses = '{0,    0,    0,    0,    0, 0, ImmSource};
      default:    uses = '0;
    endcase

    // The widths that other modifiers change.
    case (op)
      OpImad:
        if (mods.mode == MulWide) begin
          uses.d = 2;
          uses.c = 2;
        end
      OpLd, OpSt, OpRed:
        if (mods.space <= SpaceGlobal) uses.a = 2;
      OpAtom: begin
        if (mods.space <= SpaceGlobal) uses.a = 2;
        if (mods.mode == AtomicCas) uses.c = to;
      end
      OpTex: begin
        if (mods.from_type inside {Geometry2D, GeometryLayered1D}) uses.a = 2;
        if (mods.from_type inside
                  {Geometry3D, GeometryCube, GeometryLayered2D, GeometryLayeredCube})
          uses.a = 4;
        if (mods.mode inside {TextureLevel, TextureQuad, TextureFetch}) uses.c = 1;
        if (mods.mode == TextureGradient) uses.c = 4;
        if (mods.mode == TextureGradient &&
            mods.from_type inside {Geometry3D, GeometryCube, GeometryLayeredCube})
          uses.b = 4;
      end
      default: ;
    endcase
    // END operands
    return uses;
  endfunction

  // ---- Legality ----

  // BEGIN masks
  localparam mods_t ModRound    = '{round:     '1, default: '0};
  localparam mods_t ModFtz      = '{ftz:       '1, default: '0};
  localparam mods_t ModSat      = '{sat:       '1, default: '0};
  localparam mods_t ModNegA     = '{neg_a:     '1, default: '0};
  localparam mods_t ModNegB     = '{neg_b:     '1, default: '0};
  localparam mods_t ModNegC     = '{neg_c:     '1, default: '0};
  localparam mods_t ModAbsA     = '{abs_a:     '1, default: '0};
  localparam mods_t ModAbsB     = '{abs_b:     '1, default: '0};
  localparam mods_t ModIsSigned = '{is_signed: '1, default: '0};
  localparam mods_t ModCarry    = '{carry:     '1, default: '0};
  localparam mods_t ModCompare  = '{compare:   '1, default: '0};
  localparam mods_t ModCombine  = '{combine:   '1, default: '0};
  localparam mods_t ModMode     = '{mode:      '1, default: '0};
  localparam mods_t ModToType   = '{to_type:   '1, default: '0};
  localparam mods_t ModFromType = '{from_type: '1, default: '0};
  localparam mods_t ModSpace    = '{space:     '1, default: '0};
  // END masks

  // The modifiers that the opcode obeys. All others must be zero.
  function automatic mods_t obeyed_by(op_e op);
    // BEGIN obeyed
    case (op)
      OpIadd:
        return ModCarry | ModSat | ModNegA | ModNegB;
      OpIscadd, OpPrmt, OpMembar, OpBar, OpSys, OpTrap, OpB2r, OpBssy, OpBsync, OpBreak, OpBmov,
      OpBset:
        return ModMode;
      OpImad:
        return ModMode | ModIsSigned | ModCarry | ModSat;
      OpImin, OpImax, OpShr, OpBfe:
        return ModIsSigned;
      OpIsetp:
        return ModCompare | ModIsSigned | ModCombine;
      OpPsetp:
        return ModCombine | ModNegA;
      OpLop:
        return ModMode | ModNegA | ModNegB;
      OpShf, OpFlo:
        return ModMode | ModIsSigned;
      OpFadd, OpFmul:
        return ModRound | ModFtz | ModSat | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpFfma:
        return ModRound | ModFtz | ModSat | ModNegA | ModAbsA | ModNegB | ModAbsB | ModNegC;
      OpFmin, OpFmax, OpHmin2, OpHmax2:
        return ModFtz | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpFsetp:
        return ModCompare | ModFtz | ModCombine | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpFmad:
        return ModSat | ModNegA | ModAbsA | ModNegB | ModAbsB | ModNegC;
      OpDadd, OpDmul:
        return ModRound | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpDfma:
        return ModRound | ModNegA | ModAbsA | ModNegB | ModAbsB | ModNegC;
      OpDmin, OpDmax:
        return ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpDsetp:
        return ModCompare | ModCombine | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpHadd2, OpHmul2:
        return ModFtz | ModSat | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpHfma2:
        return ModFtz | ModSat | ModNegA | ModAbsA | ModNegB | ModAbsB | ModNegC;
      OpHsetp2:
        return ModMode | ModCompare | ModFtz | ModCombine | ModNegA | ModAbsA | ModNegB | ModAbsB;
      OpI2i:
        return ModToType | ModFromType | ModSat;
      OpI2f:
        return ModToType | ModFromType | ModRound | ModSat;
      OpF2i:
        return ModToType | ModFromType | ModRound | ModFtz;
      OpF2f, OpFrnd:
        return ModToType | ModFromType | ModRound | ModFtz | ModSat;
      OpMufu:
        return ModMode | ModNegA | ModAbsA;
      OpHmma:
        return ModMode | ModToType;
      OpLd, OpSt, OpAtom, OpRed:
        return ModSpace | ModMode | ModToType;
      OpTex:
        return ModMode | ModFromType | ModToType;
      OpShfl, OpVote:
        return ModMode | ModNegC;
      OpMatch:
        return ModMode | ModToType | ModNegC;
      OpWarpsync, OpBrdiv:
        return ModNegC;
      OpS2r:
        return ModToType;
      default:
        return '0;
    endcase
    // END obeyed
  endfunction

  // Whether the opcode exists, and the modifiers that it obeys have values that it takes.
  function automatic logic takes_values(op_e op, mods_t mods);
    // BEGIN legal
    case (op)
      OpMov, OpSel, OpIscadd, OpIabs, OpImin, OpImax, OpShl, OpShr, OpBrev, OpBfe, OpBfi, OpPopc,
      OpFadd, OpFmul, OpFfma, OpFmin, OpFmax, OpFmad, OpDadd, OpDmul, OpDfma, OpDmin, OpDmax,
      OpHadd2, OpHmul2, OpHfma2, OpHmin2, OpHmax2, OpIpa, OpWarpsync, OpBrdiv, OpNop, OpBra, OpCall,
      OpRet, OpExit, OpSsy, OpSync, OpPbk, OpBrk, OpBssy, OpBsync, OpBreak, OpBmov, OpBset, OpYield:
        return 1'b1;
      OpIadd:
        return !mods.neg_a || !mods.neg_b;  // at most one source is negated
      OpImad:
        return mods.mode <= MulHigh24 &&
               // only a signed .HI or .HI24 saturates
               (!mods.sat || (mods.is_signed && mods.mode inside {MulHigh, MulHigh24}));
      OpIsetp:
        return mods.compare <= CompareNum;
      OpPsetp, OpFsetp, OpDsetp:
        return mods.combine <= CombineXor;
      OpLop:
        return mods.mode <= LogicXor;
      OpShf:
        return mods.mode <= FunnelRight64 &&
               // only .R.64 may be signed
               (!mods.is_signed || mods.mode == FunnelRight64);
      OpPrmt:
        return mods.mode <= PermuteRc16;
      OpFlo:
        return mods.mode <= FindLeadingZeros &&
               // a count of leading zeros is unsigned
               (mods.mode != FindLeadingZeros || !mods.is_signed);
      OpHsetp2:
        return mods.mode <= HalfHigh &&
               mods.combine <= CombineXor;
      OpI2i:
        return mods.to_type <= TypeS64 &&
               mods.from_type <= TypeS64;
      OpI2f:
        return mods.to_type inside {[TypeF16:TypeF64]} &&
               mods.from_type <= TypeS64;
      OpF2i:
        return mods.to_type <= TypeS64 &&
               mods.from_type inside {[TypeF16:TypeF64]};
      OpF2f:
        return mods.to_type inside {[TypeF16:TypeF64]} &&
               mods.from_type inside {[TypeF16:TypeF64]};
      OpFrnd:
        return mods.to_type inside {[TypeF16:TypeF64]} &&
               mods.from_type inside {[TypeF16:TypeF64]} &&
               // both types are the same
               (mods.to_type != TypeF16 || mods.from_type == TypeF16) &&
               (mods.to_type != TypeF32 || mods.from_type == TypeF32) &&
               (mods.to_type != TypeF64 || mods.from_type == TypeF64);
      OpMufu:
        return mods.mode <= SfuRsqrt64;
      OpHmma:
        return mods.to_type inside {TypeF16, TypeF32} &&
               // an FP16 accumulator has only two steps
               (mods.to_type != TypeF16 || mods.mode[1:0] <= 2'd1);
      OpLd, OpSt:
        return mods.space <= SpaceParam &&
               mods.mode <= CacheVolatile &&
               mods.to_type <= TypeB128;
      OpAtom:
        return mods.space <= SpaceParam &&
               mods.mode <= AtomicCas &&
               mods.to_type inside {[TypeU16:TypeF16x2]} &&
               // floats are only added
               (!(mods.to_type inside {[TypeF16:TypeF16x2]}) || mods.mode == AtomicAdd);
      OpRed:
        return mods.space <= SpaceParam &&
               mods.mode <= AtomicXor &&
               mods.to_type inside {[TypeU16:TypeF16x2]} &&
               // floats are only added
               (!(mods.to_type inside {[TypeF16:TypeF16x2]}) || mods.mode == AtomicAdd);
      OpMembar:
        return mods.mode <= FenceSystem;
      OpTex:
        return mods.mode <= TextureGatherA &&
               mods.from_type <= GeometryLayeredCube &&
               mods.to_type inside {TypeU32, TypeU64, TypeB128} &&
               // a gather needs a 2D image or a cube
               (!(mods.mode inside {[TextureGatherR:TextureGatherA]}) ||
                mods.from_type inside
                  {Geometry2D, GeometryCube, GeometryLayered2D, GeometryLayeredCube}) &&
               // a cube's texels cannot be fetched
               (mods.mode != TextureFetch ||
                mods.from_type inside
                  {[Geometry1D:Geometry3D], GeometryLayered1D, GeometryLayered2D});
      OpShfl:
        return mods.mode <= ShuffleButterfly;
      OpVote:
        return mods.mode <= VoteUniform;
      OpMatch:
        return mods.mode <= VoteAny &&
               mods.to_type inside {TypeU32, TypeU64};
      OpS2r:
        return mods.to_type inside {TypeU32, TypeU64};
      OpBar:
        return mods.mode <= BarrierArrive;
      OpSys:
        return mods.mode <= ServiceFree;
      OpTrap:
        return mods.mode <= TrapUnsupported;
      OpB2r:
        return mods.mode <= VoteAny;
      default:
        return 1'b0;
    endcase
    // END legal
  endfunction

  function automatic logic is_legal(op_e op, mods_t mods);
    return (mods & ~obeyed_by(op)) == '0 && takes_values(op, mods);
  endfunction

  // An SM has one mechanism of divergence, and must refuse the other's instructions.
  // BEGIN mechanisms
  function automatic logic needs_token_stack(op_e op);
    return op inside {OpSsy, OpSync, OpPbk, OpBrk};
  endfunction

  function automatic logic needs_barrier_registers(op_e op);
    return op inside {OpBssy, OpBsync, OpBreak, OpBmov, OpBset, OpYield};
  endfunction
  // END mechanisms

endpackage
