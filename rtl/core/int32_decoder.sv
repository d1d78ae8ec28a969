// Sets the multiplexers of int32_lane's first stage for one instruction. Combinational.
// docs/isa.md defines the instructions. To negate is to invert, and to carry in a one.
//
//   Instruction   x                                  y         p                Condition
//   MOV           logic: a
//   LOP           logic: the instruction's function
//   SEL           logic: condition ? a : b                                      p_i
//   IMIN, IMAX    logic: condition ? a : b                                      a < b, a > b
//   ISETP                                                      condition, p_i   the comparison
//   PSETP                                                      condition, p_i   bit 0 of a
//   IABS          logic: condition ? ~a : a          0         condition        a < 0
//   IADD          logic: a or ~a                     b or ~b   0, 1 or p_i
//   IMAD          multiplier                         c         0 or p_i
//   ISCADD        shifter                            b         0
//   the others    each its own block
module int32_decoder
  import isa_pkg::*;
  import int32_pkg::*;
(
  input  op_e      op_i,
  input  mods_t    mods_i,
  output decoded_t control_o
);
  // ---- The condition ----

  logic       chains;
  condition_e condition, predicate_a;

  assign chains      = op_i == OpIsetp && mods_i.combine == CombineChain;
  assign predicate_a = mods_i.neg_a ? IfNotPredicateA : IfPredicateA;
  assign condition   = op_i inside {OpIsetp, OpImin, OpImax} ? IfComparison :
                       op_i == OpIabs  ? IfNegative :
                       op_i == OpSel   ? IfPredicate :
                       op_i == OpPsetp ? predicate_a : Never;

  // ---- The logic unit's two functions ----

  truth_table_t a, b;  // the sources, each inverted if the instruction negates it
  truth_table_t lop, if_false, if_true;

  assign a   = mods_i.neg_a ? ~TableA : TableA;
  assign b   = mods_i.neg_b ? ~TableB : TableB;
  assign lop = mods_i.mode == LogicAnd ? a & b : mods_i.mode == LogicOr ? a | b : a ^ b;

  assign if_false = op_i == OpLop                       ? lop :
                    op_i == OpIadd                      ? a :
                    op_i inside {OpSel, OpImin, OpImax} ? TableB : TableA;
  assign if_true  = op_i == OpIabs ? ~TableA : TableA;

  // ---- The shifter and its mask ----

  logic      wraps;
  shift_e    funnel, shift;
  count_e    count;
  field_op_e field;

  assign wraps  = mods_i.mode inside {FunnelLeftWrap, FunnelRightWrap};
  assign funnel = mods_i.mode inside {FunnelLeftWrap, FunnelLeftClamp}   ? PairLeft :
                  mods_i.mode inside {FunnelRightWrap, FunnelRightClamp} ? PairRight :
                  mods_i.mode == FunnelLeft64                            ? LongLeft : LongRight;

  assign shift = op_i == OpShf              ? funnel :
                 op_i inside {OpShr, OpBfe} ? WordRight : WordLeft;
  assign count = op_i == OpShf              ? (wraps ? CountCWrapped : CountC) :
                 op_i inside {OpBfe, OpBfi} ? CountPosition :
                 op_i == OpIscadd           ? CountScale : CountB;
  assign field = op_i == OpBfe ? Extract : op_i == OpBfi ? Insert : NoField;

  // ---- What S1 leaves in x, y and p ----

  x_source_e x;
  y_source_e y;
  p_source_e p;

  assign x = op_i inside {OpShl, OpShr, OpShf, OpIscadd, OpBfe, OpBfi} ? XShifted :
             op_i == OpImad ? XProduct :
             op_i == OpPrmt ? XPermuted :
             op_i == OpBrev ? XReversed :
             op_i == OpPopc ? XPopcount :
             op_i == OpFlo  ? XLeadingOne : XLogic;

  assign y = op_i == OpIadd   ? (mods_i.neg_b ? YInvertedB : YOperandB) :
             op_i == OpIscadd ? YOperandB :
             op_i == OpImad   ? YOperandC : YZero;

  assign p = op_i inside {OpIadd, OpImad} && mods_i.carry     ? PInput :
             op_i == OpIadd && (mods_i.neg_a || mods_i.neg_b) ? POne :
             op_i == OpIabs || chains                         ? PCondition :
             op_i inside {OpIsetp, OpPsetp}                   ? PCombined : PZero;

  assign control_o = '{
    x: x, y: y, p: p,
    wide:      op_i == OpImad && mods_i.mode == MulWide,
    condition: condition,
    compare:   op_i == OpImin ? CompareLt : op_i == OpImax ? CompareGt : compare_e'(mods_i.compare),
    chain:     chains,
    if_false:  if_false,
    if_true:   if_true,
    shift: shift, count: count, field: field
  };

  logic unused_mods;  // they concern other datapaths, or go straight to the block that they steer
  assign unused_mods = ^{mods_i.space, mods_i.from_type, mods_i.to_type, mods_i.is_signed,
                         mods_i.abs_a, mods_i.abs_b, mods_i.neg_c, mods_i.sat, mods_i.ftz,
                         mods_i.round};
endmodule
