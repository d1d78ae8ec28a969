// Sets the multiplexers of int32_lane's first stage for one instruction. Combinational.
// docs/isa.md defines the instructions.
module int32_decoder
  import isa_pkg::*;
  import int32_pkg::*;
(
  input  op_e      op_i,
  input  mods_t    mods_i,
  output control_t control_o
);
  // Every other instruction is told by how it differs from MOV.
  localparam control_t Move = '{
    x: XLogic, y: YZero, p: PZero, wide: 1'b0,
    usual: TableA, condition: Never, other: TableA,
    shift: WordLeft, count: CountB, field: NoField
  };

  truth_table_t a, b;  // the sources, each inverted if the instruction negates it

  assign a = mods_i.neg_a ? ~TableA : TableA;
  assign b = mods_i.neg_b ? ~TableB : TableB;

  always_comb begin
    control_o = Move;
    case (op_i)
      // ---- Sums, which S2 finishes. To negate is to invert, and carry in a one. ----
      OpIadd: begin
        control_o.usual = a;
        control_o.y     = mods_i.neg_b ? YInvertedB : YOperandB;
        control_o.p     = mods_i.carry ? PInput : mods_i.neg_a || mods_i.neg_b ? POne : PZero;
      end
      OpIabs: begin
        control_o.condition = IfNegative;
        control_o.other     = ~TableA;
        control_o.p         = PSignOfA;
      end
      OpImad: begin
        control_o.x    = XProduct;
        control_o.y    = YOperandC;
        control_o.p    = mods_i.carry ? PInput : PZero;
        control_o.wide = mods_i.mode == MulWide;
      end
      OpIscadd: begin
        control_o.x     = XShifted;
        control_o.count = CountScale;
        control_o.y     = YOperandB;
      end

      // ---- Logic, choices and comparisons ----
      OpLop: begin
        case (mods_i.mode)
          LogicAnd: control_o.usual = a & b;
          LogicOr:  control_o.usual = a | b;
          default:  control_o.usual = a ^ b;
        endcase
      end
      OpSel: begin
        control_o.usual     = TableB;
        control_o.condition = IfPredicate;
      end
      OpImin: begin
        control_o.usual     = TableB;
        control_o.condition = IfLess;
      end
      OpImax: begin
        control_o.condition = IfLess;
        control_o.other     = TableB;
      end
      OpIsetp: control_o.p = mods_i.combine == CombineChain ? PChain : PComparison;
      OpPsetp: begin
        control_o.usual = a;
        control_o.p     = PLogic;
      end

      // ---- Shifts and fields ----
      OpShl: control_o.x = XShifted;
      OpShr: begin
        control_o.x     = XShifted;
        control_o.shift = WordRight;
      end
      OpShf: begin
        control_o.x     = XShifted;
        control_o.count = mods_i.mode inside {FunnelLeftWrap, FunnelRightWrap} ? CountCWrapped
                                                                               : CountC;
        case (mods_i.mode)
          FunnelLeftWrap,  FunnelLeftClamp:  control_o.shift = PairLeft;
          FunnelRightWrap, FunnelRightClamp: control_o.shift = PairRight;
          FunnelLeft64:                      control_o.shift = LongLeft;
          default:                           control_o.shift = LongRight;
        endcase
      end
      OpBfe: begin
        control_o.x     = XShifted;
        control_o.shift = WordRight;
        control_o.count = CountPosition;
        control_o.field = Extract;
      end
      OpBfi: begin
        control_o.x     = XShifted;
        control_o.count = CountPosition;
        control_o.field = Insert;
      end

      // ---- Bytes and bits ----
      OpPrmt: control_o.x = XPermuted;
      OpBrev: control_o.x = XReversed;
      OpPopc: control_o.x = XPopulation;
      OpFlo: begin  // in a negative signed word, it is the leading zero that is found
        control_o.x         = XLeadingOne;
        control_o.condition = mods_i.is_signed ? IfNegative : Never;
        control_o.other     = ~TableA;
      end

      default: ;
    endcase
  end

  logic unused_mods;  // they concern other datapaths, or go straight to the block that they steer
  assign unused_mods = ^mods_i;
endmodule
