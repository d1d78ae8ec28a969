// Decodes one instruction for one warp. Combinational; decode_pkg has the tables.
//
//                           ┌─▶ decoded_o, constant_o   what to do, with physical registers
//   word_i ─▶ supported? ───┼─▶ dispatch_o              its registers, its port and its hold
//             or a TRAP     └─▶ flow_o                  whether fetch goes on
module instruction_decoder
  import isa_pkg::*, unit_pkg::*, decode_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter int Int32Lanes = 32, Fp32Lanes = 32, Fp64Lanes = 32, Fp16Lanes = 32,
  parameter int ConvertLanes = 16, SfuLanes = 8,
  parameter int IntHolds = 'h222211  // passes: a hex digit for each class, ClassIntAdd lowest
) (
  input  instruction_t               word_i,
  input  context_t                   context_i,
  output decoded_instruction_t       decoded_o,
  output logic                       reads_parameter_o,  // at the byte that the immediate gives
  output dword_t                     constant_o,         // otherwise: the immediate, as a source
  output dispatch_pkg::instruction_t dispatch_o,
  output flow_e                      flow_o
);
  // ---- What this SM has ----

  // Clocks for which a class holds its port; 0 if the SM cannot execute it.
  function automatic dispatch_pkg::hold_t hold_of(class_e op_class);
    int lanes, passes;

    unique case (unit_of(op_class))
      UnitInt32:   lanes = Int32Lanes;
      UnitFp32:    lanes = Fp32Lanes;
      UnitFp64:    lanes = Fp64Lanes;
      UnitFp16:    lanes = Fp16Lanes;
      UnitConvert: lanes = ConvertLanes;
      UnitSfu:     lanes = SfuLanes;
      UnitTensor:  lanes = 0;
      UnitNone:    lanes = WarpSize;
    endcase
    passes = unit_of(op_class) == UnitInt32 ? (IntHolds >> 4 * op_class) & 'hf : 1;
    if (lanes == 0) return '0;
    if (WarpSize / lanes * passes > dispatch_pkg::MaxHold) return '1;
    return dispatch_pkg::hold_t'(WarpSize / lanes * passes);
  endfunction

  dispatch_pkg::hold_t holds[2**$bits(class_e)];

  for (genvar i = 0; i < 2**$bits(class_e); i++) begin : g_hold
    localparam dispatch_pkg::hold_t Hold = hold_of(class_e'(i));

    assign holds[i] = Hold;
  end

  // ---- Who executes it, by which port, and what fetch does then ----

  typedef struct packed {
    op_e     op;
    mods_t   mods;
    class_e  op_class;
    uses_t   uses;
    target_e target;
    port_e   port;
    flow_e   flow;
  } meaning_t;

  class_e  op_class;
  target_e target, control_target;
  port_e   port;
  flow_e   flow;

  assign op_class = class_of(word_i.op);

  always_comb
    unique case (word_i.op)
      OpSys:                    control_target = TargetMemory;
      OpBar, OpB2r:             control_target = TargetBarrier;
      OpVote:                   control_target = TargetShuffle;
      OpS2r, OpNop, OpWarpsync: control_target = TargetSpecial;
      default:                  control_target = TargetBranch;
    endcase

  always_comb
    unique case (op_class)
      ClassFp32:    {target, port} = {TargetFp32,     PortCore};
      ClassFp64:    {target, port} = {TargetFp64,     PortCore};
      ClassFp16:    {target, port} = {TargetFp16,     PortCore};
      ClassConvert: {target, port} = {TargetConvert,  PortCore};
      ClassSfu:     {target, port} = {TargetSfu,      PortSfu};
      ClassMemory:  {target, port} = {TargetMemory,   PortMemory};
      ClassTexture: {target, port} = {TargetTexture,  PortMemory};
      ClassShuffle: {target, port} = {TargetShuffle,  PortMemory};
      ClassControl: {target, port} = {control_target, PortControl};
      default:      {target, port} = {TargetInt32,    PortCore};
    endcase

  always_comb
    unique case (word_i.op)
      OpMembar, OpSys: flow = FlowSerial;
      OpBar:           flow = FlowBarrier;
      OpSsy, OpPbk:    flow = FlowOn;
      default:         flow = target == TargetBranch ? FlowBranch : FlowOn;
    endcase

  // ---- What the SM cannot execute becomes a TRAP. That is known last, so it only selects. ----

  localparam mods_t    TrapMods = '{mode: TrapUnsupported, default: '0};
  localparam meaning_t Trap     = '{OpTrap, TrapMods, ClassControl, '0, TargetBranch, PortControl,
                                    FlowBranch};

  logic     supported;
  meaning_t as_written, meaning;
  uses_t    uses;

  assign supported  = is_legal(word_i.op, word_i.mods) && !needs_barrier_registers(word_i.op) &&
                      holds[op_class] != '0;
  assign as_written = '{word_i.op, word_i.mods, op_class, operands_of(word_i.op, word_i.mods),
                        target, port, flow};
  assign meaning    = supported ? as_written : Trap;
  assign uses       = meaning.uses;
  assign flow_o     = meaning.flow;

  // ---- Sources ----

  localparam int Sources = dispatch_pkg::Sources;

  // As the scoreboard names them. An operand is aligned to its size, so it lies within one quad.
  function automatic dispatch_pkg::operand_t quad_of(logic [7:0] first, width_t words);
    logic [dispatch_pkg::QuadSize-1:0] mask;

    mask = ~('1 << words);
    return '{quad: first[7:2], mask: mask << first[1:0]};
  endfunction

  typedef logic [TruePredicate:0] predicates_t;  // a set of them

  source_t [Sources-1:0]  fields;
  width_t [Sources-1:0]   widths;
  operand_t [Sources-1:0] sources;
  dispatch_pkg::sources_t source_quads;
  predicates_t            source_predicates[Sources];
  logic [Sources-1:0]     is_parameter;

  assign fields = {word_i.c, word_i.b, word_i.a};
  assign widths = {uses.c, uses.b, uses.a};

  for (genvar i = 0; i < Sources; i++) begin : g_source
    source_t   field;
    width_t    words;
    register_t physical;
    operand_t  source;

    assign field    = fields[i];
    assign words    = widths[i];
    assign physical = context_i.register_base + register_t'(field.index);

    always_comb
      if (words == '0 || field == {SourceRegister, ZeroRegister})
        source = '{FromNowhere, words, '0};
      else if (field.kind == SourceRegister)
        source = '{FromRegister, words, physical};
      else if (field.kind == SourcePredicate)
        source = '{FromPredicate, words, register_t'(field.index)};
      else
        source = '{FromConstant, words, '0};

    assign sources[i]           = source;
    assign source_quads[i]      = quad_of(field.index, source.origin == FromRegister ? words : '0);
    assign source_predicates[i] = predicates_t'(source.origin == FromPredicate) << field.index;
    assign is_parameter[i]      = words != '0 && field.kind == SourceParam;
  end

  // A store's four registers go as two pairs, in b and c.
  logic     stores_quad;
  operand_t lower_pair, upper_pair;

  assign stores_quad = meaning.op == OpSt && uses.b == width_t'(4);
  assign lower_pair  = '{sources[1].origin, width_t'(2), sources[1].index};
  assign upper_pair  = sources[1].origin == FromRegister ?
                       '{FromRegister, width_t'(2), sources[1].index + register_t'(2)} :
                       '{FromNowhere, width_t'(2), '0};

  // An FP64 immediate is the high word of its pair.
  logic reads_double;

  assign reads_double      = op_class == ClassFp64 ||
                             (op_class == ClassConvert && word_i.mods.from_type == TypeF64);
  assign constant_o        = dword_t'(word_i.immediate) << (reads_double ? WordBits : 0);
  assign reads_parameter_o = is_parameter != '0;

  // ---- The whole, for the back end and for dispatch ----

  width_t      d_words;
  logic [2:0]  p_out;
  predicate_t  p_in;
  predicates_t predicates_read;

  assign d_words = word_i.d == ZeroRegister ? '0 : uses.d;
  assign p_out   = uses.writes_p ? word_i.p_out : TruePredicate;
  assign p_in    = uses.reads_p ? word_i.p_in : '{negated: 1'b0, index: TruePredicate};

  assign predicates_read = predicates_t'(1) << word_i.guard.index | predicates_t'(1) << p_in.index |
                           source_predicates[0] | source_predicates[1] | source_predicates[2];

  assign decoded_o = '{
    ticket:  '{order: context_i.order, warp: context_i.warp, lanes: context_i.active,
               holds_tag: dispatch_pkg::has_result(dispatch_o.result), tag: '0,
               d: context_i.register_base + register_t'(word_i.d), words: d_words, p_out: p_out},
    action:  '{target: meaning.target, op: meaning.op, mods: meaning.mods, pc: context_i.pc,
               immediate: word_i.immediate, active: context_i.active},
    guard:   word_i.guard,
    p_in:    p_in,
    sources: stores_quad ? {upper_pair, lower_pair, sources[0]} : sources
  };

  assign dispatch_o = '{
    is_load:    meaning.op_class inside {ClassMemory, ClassTexture} &&
                meaning.mods.space != SpaceShared,
    reads_late: 1'b0,  // a warp's instructions leave the operand collectors in order
    demand:     '{exclusive: meaning.op_class == ClassFp64, hold: holds[meaning.op_class],
                  ports: dispatch_pkg::ports_t'(1) << meaning.port},
    result:     '{predicate: p_out, registers: quad_of(word_i.d, d_words)},
    predicates: predicates_read[TruePredicate-1:0],
    sources:    source_quads
  };

  logic unused_bits;
  assign unused_bits = ^{word_i.reserved, uses.immediate, predicates_read[TruePredicate]};
endmodule
