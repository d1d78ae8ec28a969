// Sets the multiplexers of int32_lane's first stage for one instruction. Combinational.
// docs/isa.md defines the instructions. To negate is to invert, and to carry in a one.
module int32_decoder
  import isa_pkg::*;
  import int32_pkg::*;
(
  input  op_e      op_i,
  input  mods_t    mods_i,
  output control_t control_o
);
  // ---- The condition. In a negative signed word, FLO finds the leading zero. ----

  logic       chains, inverts_negative;
  condition_e condition;

  assign chains           = op_i == OpIsetp && mods_i.combine == CombineChain;
  assign inverts_negative = op_i == OpIabs || op_i == OpFlo && mods_i.is_signed;

  assign condition = op_i inside {OpIsetp, OpImin, OpImax} ? IfComparison :
                     inverts_negative ? IfNegative :
                     op_i == OpSel    ? IfPredicate :
                     op_i == OpPsetp  ? (mods_i.neg_a ? IfEven : IfOdd) : Never;

  // ---- The logic unit's two functions ----

  truth_table_t a, b;  // the sources, each inverted if the instruction negates it
  truth_table_t lop, if_false, if_true;

  assign a   = mods_i.neg_a ? ~TableA : TableA;
  assign b   = mods_i.neg_b ? ~TableB : TableB;
  assign lop = mods_i.mode == LogicAnd ? a & b : mods_i.mode == LogicOr ? a | b : a ^ b;

  assign if_false = op_i == OpLop                       ? lop :
                    op_i == OpIadd                      ? a :
                    op_i inside {OpSel, OpImin, OpImax} ? TableB : TableA;
  assign if_true  = inverts_negative ? ~TableA : TableA;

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
             op_i == OpPopc ? XPopulation :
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
  assign unused_mods = ^mods_i;
endmodule
