// Executes all that steers a warp, and tells fetch where the warp goes on, and with which lanes.
//
//   operation ─▶ S1 targets ─▶ S2 steer ─┬─▶ redirect
//                    │            ▲      └─▶ queue ─▶ exit, and then the result
//                    ▼ look up    ▼ command
//                    simt_stack ◀─▶ spills and fills
//
//   S1 targets: reduce the operands' rows to one target or one mask; the stack looks the warp up
//   S2 steer:   turn the instruction into a command for the stack, and hold it until that is done
//
// It takes one instruction a clock. The redirect and the result come 2 clocks later, unless the
// stack needs longer. docs/sm/branch_unit.md has the rules.
module branch_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
  import control_pkg::*;
#(
  parameter  int Warps    = 48,
  localparam int WarpBits = Warps > 1 ? $clog2(Warps) : 1
) (
  input  logic        clk_i, rst_ni,
  input  logic        start_valid_i,
  input  start_t      start_i,

  input  logic        operation_valid_i,
  output logic        operation_ready_o,
  input  operation_t  operation_i,
  input  operands_t   operands_i,
  output logic        result_valid_o,
  input  logic        result_ready_i,
  output result_t     result_o,
  output row_t        result_data_o,

  output logic        redirect_valid_o,
  output redirect_t   redirect_o,

  // To the barrier unit: the last thread of this warp has exited
  output logic        exit_valid_o,
  input  logic        exit_ready_i,
  output warp_t       exit_o,

  output logic        spill_valid_o,
  input  logic        spill_ready_i,
  output spill_t      spill_o,
  output spill_data_t spill_data_o,
  input  logic        spill_done_i, spill_overflow_i,
  input  spill_data_t spill_data_i,

  output logic        idle_o
);
  // ---- S1: targets ----
  typedef struct packed {
    ticket_t ticket;
    lanes_t  active;
    op_e     op;
    pc_t     pc, label;
  } s1_t;

  s1_t    s1_d, s1_q;
  logic   take, s1_valid_q, finish;
  word_t  address;       // of a CALL or RET: the lowest lane's,
  lanes_t going;         // and the lanes that share it
  lanes_t named;         // by the masks of a BRDIV
  pc_t    instructions;  // in the warp's program

  assign operation_ready_o = !s1_valid_q || finish;
  assign take              = operation_valid_i && operation_ready_o;

  assign s1_d = '{ticket: operation_i.ticket, active: operation_i.action.active,
                  op: operation_i.action.op, pc: operation_i.action.pc,
                  label: pc_t'(operation_i.action.immediate)};

  always_ff @(posedge clk_i) if (take) s1_q <= s1_d;

  always_ff @(posedge clk_i)
    if (!rst_ni)                s1_valid_q <= 1'b0;
    else if (operation_ready_o) s1_valid_q <= operation_valid_i;

  branch_operands u_operands (
    .clk_i, .valid_i(take), .op_i(s1_d.op), .lanes_i(s1_d.ticket.lanes),
    .addresses_i(operands_i.a[0]), .masks_i(operands_i.c[0]),
    .invert_masks_i(operation_i.action.mods.neg_c),
    .address_o(address), .going_o(going), .named_o(named)
  );

  wg_ram #(.Depth(Warps), .Width($bits(pc_t))) u_program_sizes (
    .clk_i,
    .write_i(start_valid_i), .write_address_i(WarpBits'(start_i.warp)),
    .write_data_i(start_i.launch.instructions),
    .read_i(take), .read_address_i(WarpBits'(s1_d.ticket.warp)), .read_data_o(instructions)
  );

  // ---- S2: steer ----
  typedef struct packed {
    result_t result;
    pc_t     return_address;
    logic    ends_warp;
  } s2_t;

  s2_t            s2_d, s2_q;
  stack_command_t command;
  stack_op_e      stack_op;
  fault_e         fault;
  pc_t            following;
  redirect_t      redirect;
  logic           executes, is_indirect, bad_address, redirects, has_room, stack_fault, stack_idle;

  assign executes    = s1_q.ticket.lanes != '0;
  assign is_indirect = executes && s1_q.op inside {OpCall, OpRet};
  assign bad_address = is_indirect && (address == '0 || address >= word_t'(instructions));
  assign following   = s1_q.pc + 1'b1;

  always_comb
    unique case (s1_q.op)
      OpBra:         stack_op = StackJump;
      OpBrdiv:       stack_op = StackBrdiv;
      OpCall, OpRet: stack_op = bad_address ? StackNext : StackJump;
      OpSsy:         stack_op = StackSsy;
      OpPbk:         stack_op = StackPbk;
      OpSync:        stack_op = StackSync;
      OpBrk:         stack_op = StackBrk;
      OpExit:        stack_op = StackExit;
      default:       stack_op = StackNext;
    endcase

  // The lanes that a CALL or RET leaves behind execute it again.
  assign command = '{op:     executes ? stack_op : StackNext,
                     warp:   s1_q.ticket.warp,
                     active: s1_q.active,
                     lanes:  is_indirect ? going : s1_q.ticket.lanes,
                     named:  named,
                     target: is_indirect ? pc_t'(address) : s1_q.label,
                     next:   is_indirect ? s1_q.pc : following};

  simt_stack #(.Warps(Warps)) u_stack (
    .clk_i, .rst_ni,
    .spill_valid_o, .spill_ready_i, .spill_o, .spill_data_o,
    .spill_done_i, .spill_overflow_i, .spill_data_i,
    .start_valid_i, .start_warp_i(start_i.warp),
    .lookup_valid_i (take), .lookup_warp_i(s1_d.ticket.warp),
    .command_valid_i(s1_valid_q && has_room), .command_i(command),
    .done_o         (finish), .fault_o(stack_fault), .redirect_o(redirect),
    .idle_o         (stack_idle)
  );

  assign fault = executes && s1_q.op == OpTrap ? FaultTrap :
                 bad_address                   ? FaultTarget :
                 stack_fault                   ? FaultStack : FaultNone;

  // Fetch has gone on past an SSY or a PBK.
  assign redirects = finish && fault == FaultNone && !(s1_q.op inside {OpSsy, OpPbk});

  always_ff @(posedge clk_i) redirect_valid_o <= rst_ni && redirects;
  always_ff @(posedge clk_i) if (redirects) redirect_o <= redirect;

  always_comb begin
    s2_d.result          = only_result(s1_q.ticket, '0, fault);
    s2_d.result.written &= command.lanes;
    s2_d.return_address  = following;
    s2_d.ends_warp       = fault == FaultNone && redirect.active == '0;
  end

  // ---- Results. The barrier unit hears of a warp's end first, while its block is there. ----
  logic       s2_valid, retire, told_q;
  logic [1:0] unused_count;

  wg_fifo #(.Depth(2), .Width($bits(s2_t))) u_results (
    .clk_i, .rst_ni, .count_o(unused_count),
    .in_valid_i (finish), .in_ready_o(has_room), .in_i(s2_d),
    .out_valid_o(s2_valid), .out_ready_i(retire), .out_o(s2_q)
  );

  assign exit_valid_o   = s2_valid && s2_q.ends_warp && !told_q;
  assign exit_o         = s2_q.result.ticket.warp;
  assign result_valid_o = s2_valid && !exit_valid_o;
  assign result_o       = s2_q.result;
  assign result_data_o  = {WarpSize{word_t'(s2_q.return_address)}};
  assign retire         = result_valid_o && result_ready_i;

  always_ff @(posedge clk_i)
    if (!rst_ni || retire)                 told_q <= 1'b0;
    else if (exit_valid_o && exit_ready_i) told_q <= 1'b1;

  assign idle_o = stack_idle && !redirect_valid_o && !retire && !(exit_valid_o && exit_ready_i);

  logic unused_inputs;
  assign unused_inputs = ^{start_i, operation_i, operands_i};

`ifndef SYNTHESIS
  wg_channel_checks #(.Width($bits(s2_t))) u_result_checks (
    .clk_i, .rst_ni, .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i(s2_q)
  );
  wg_channel_checks #(.Width($bits(warp_t))) u_exit_checks (
    .clk_i, .rst_ni, .valid_i(exit_valid_o), .ready_i(exit_ready_i), .payload_i(exit_o)
  );

  takes_only_its_own_opcodes: assert property (@(posedge clk_i) disable iff (!rst_ni)
    take |-> s1_d.op inside {OpBra, OpBrdiv, OpCall, OpRet, OpExit, OpTrap,
                             OpSsy, OpPbk, OpSync, OpBrk});
  guarded_lanes_are_active: assert property (@(posedge clk_i) disable iff (!rst_ni)
    take |-> (s1_d.ticket.lanes & ~s1_d.active) == '0);
  only_an_exit_ends_a_warp: assert property (@(posedge clk_i) disable iff (!rst_ni)
    finish && s2_d.ends_warp |-> s1_q.op == OpExit);
`endif
endmodule
