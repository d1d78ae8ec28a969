// Holds the warps of a block at its barriers, and lets them go on together: BAR and B2R.
//
//   operation ─┬─▶ S1 choose ─▶ S2 count ─┬─▶ resume
//   exit ──────┘    ▲  look up     ▲▼     ├─▶ barrier_votes
//                   └─── barrier_table    └─▶ queue ─▶ result
//
//   S1 choose: take the next event, and look its barrier up
//   S2 count:  add the warp and its votes, and release the barrier if that completes it
//
// A warp's exit may complete any barrier of its block that waits for all. So each barrier that is
// in use then gets a check, an event of its own, before anything else is taken.
//
// It takes one event a clock, and the resume and the result come 2 clocks later.
// docs/sm/barrier_unit.md has the rules.
module barrier_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
  import control_pkg::*;
#(
  parameter  int Warps     = 48, Blocks = 8,
  localparam int WarpBits  = Warps > 1 ? $clog2(Warps) : 1,
  localparam int BlockBits = Blocks > 1 ? $clog2(Blocks) : 1
) (
  input  logic             clk_i, rst_ni,
  input  logic             start_valid_i,
  input  start_t           start_i,

  input  logic             operation_valid_i,
  output logic             operation_ready_o,
  input  operation_t       operation_i,
  input  operands_t        operands_i,
  output logic             result_valid_o,
  input  logic             result_ready_i,
  output result_t          result_o,
  output row_t             result_data_o,

  // From the branch unit: the last thread of this warp has exited
  input  logic             exit_valid_i,
  output logic             exit_ready_o,
  input  warp_t            exit_i,

  output logic [Warps-1:0] resume_o,  // for one clock: these go on after their BAR
  output logic             idle_o
);
  typedef logic [WarpBits-1:0]  slot_t;
  typedef logic [BlockBits-1:0] place_t;

  // ---- S1: choose ----
  typedef struct packed {
    ticket_t  ticket;
    arrival_t arrival;
    logic     wants_all;  // B2R.ALL
  } s1_t;

  s1_t      s1_d, s1_q;
  event_e   event_d, event_q, instruction;
  slot_t    slot_d, slot_q;
  place_t   block_of_q[Warps], block_d, block_q;
  barrier_t named, barrier_d;
  logic     is_bad, advance, take, enters;

  barrier_operands u_operands (
    .lanes_i(operation_i.ticket.lanes), .votes_i(operation_i.p),
    .waits_i(operation_i.action.mods.mode == decode_pkg::BarrierSync),
    .barriers_i(operands_i.a[0]), .threads_i(operands_i.b[0]),
    .barrier_o(named), .arrival_o(s1_d.arrival), .is_bad_o(is_bad)
  );

  assign s1_d.ticket    = operation_i.ticket;
  assign s1_d.wants_all = operation_i.action.mods.mode == decode_pkg::VoteAll;
  assign instruction    = operation_i.action.op == OpB2r ? EventRead :
                          operation_i.ticket.lanes == '0 ? EventPass :
                          is_bad                         ? EventFault : EventArrive;

  // The barriers that the last exit has yet to check.
  logic [Barriers-1:0] in_use, unchecked, unchecked_q, next_check;
  barrier_t            checked;
  logic                checks;

  assign unchecked = event_q == EventExit ? in_use : unchecked_q;
  assign checks    = unchecked != '0;

  wg_priority_select #(.Width(Barriers)) u_check (.request_i(unchecked), .grant_o(next_check));
  wg_encoder #(.Width(Barriers)) u_checked (.one_hot_i(next_check), .index_o(checked));

  assign exit_ready_o      = advance && !checks;
  assign operation_ready_o = exit_ready_o && !exit_valid_i;
  assign take              = operation_valid_i && operation_ready_o;
  assign enters            = advance && (checks || exit_valid_i || operation_valid_i);

  assign event_d   = checks            ? EventCheck :
                     exit_valid_i      ? EventExit :
                     operation_valid_i ? instruction : EventNone;
  assign slot_d    = slot_t'(exit_valid_i ? exit_i : operation_i.ticket.warp);
  assign block_d   = checks ? block_q : block_of_q[slot_d];
  assign barrier_d = checks ? checked : named;

  always_ff @(posedge clk_i) if (take) s1_q <= s1_d;
  always_ff @(posedge clk_i) if (enters) {slot_q, block_q} <= {slot_d, block_d};

  always_ff @(posedge clk_i)
    if (start_valid_i) block_of_q[slot_t'(start_i.warp)] <= place_t'(start_i.block);

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      event_q     <= EventNone;
      unchecked_q <= '0;
    end else if (advance) begin
      event_q     <= event_d;
      unchecked_q <= unchecked & ~next_check;
    end

  // ---- S2: count ----
  typedef struct packed {
    result_t result;
    word_t   in_favour;
  } s2_t;

  s2_t              s2_d, s2_q;
  logic [Warps-1:0] released, resume_d;
  tally_t           final_tally, last_tally;
  logic             has_result, has_room, goes_on, verdict;

  assign has_result = event_q inside {EventArrive, EventPass, EventFault, EventRead};
  assign advance    = has_room || !has_result;

  barrier_table #(.Warps(Warps), .Blocks(Blocks)) u_table (
    .clk_i, .rst_ni,
    .start_valid_i, .start_block_i(place_t'(start_i.block)),
    .start_warp_i  (slot_t'(start_i.warp)),
    .start_first_i (start_i.index == '0), .start_last_i(start_i.last),
    .lookup_valid_i(enters), .lookup_block_i(block_d), .lookup_barrier_i(barrier_d),
    .block_i       (block_q), .warp_i(slot_q), .in_use_o(in_use),
    .exit_i        (event_q == EventExit), .check_i(event_q == EventCheck),
    .arrive_i      (event_q == EventArrive && has_room), .arrival_i(s1_q.arrival),
    .released_o    (released), .tally_o(final_tally)
  );

  barrier_votes #(.Warps(Warps)) u_votes (
    .clk_i, .start_valid_i, .start_warp_i(slot_t'(start_i.warp)),
    .released_i(released), .tally_i(final_tally), .warp_i(slot_q), .tally_o(last_tally)
  );

  assign goes_on  = event_q == EventPass || event_q == EventArrive && !s1_q.arrival.waits;
  assign resume_d = released | (goes_on && has_room ? Warps'(1) << slot_q : '0);

  always_ff @(posedge clk_i)
    if (!rst_ni) resume_o <= '0;
    else         resume_o <= resume_d;

  assign verdict        = s1_q.wants_all ? !last_tally.any_against : last_tally.in_favour != '0;
  assign s2_d.in_favour = last_tally.in_favour;
  assign s2_d.result    = only_result(s1_q.ticket, {WarpSize{verdict}},
                                      event_q == EventFault ? FaultBarrier : FaultNone);

  // ---- Results ----
  logic [1:0] unused_count;

  wg_fifo #(.Depth(2), .Width($bits(s2_t))) u_results (
    .clk_i, .rst_ni, .count_o(unused_count),
    .in_valid_i (has_result), .in_ready_o(has_room), .in_i(s2_d),
    .out_valid_o(result_valid_o), .out_ready_i(result_ready_i), .out_o(s2_q)
  );

  assign result_o      = s2_q.result;
  assign result_data_o = {WarpSize{s2_q.in_favour}};

  assign idle_o = !start_valid_i && !enters && (event_q == EventNone || !advance) &&
                  resume_o == '0 && !(result_valid_o && result_ready_i);

  logic unused_inputs;
  assign unused_inputs = ^{start_i, operation_i, operands_i, exit_i};

`ifndef SYNTHESIS
  wg_channel_checks #(.Width($bits(s2_t))) u_result_checks (
    .clk_i, .rst_ni, .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i(s2_q)
  );

  takes_only_its_own_opcodes: assert property (@(posedge clk_i) disable iff (!rst_ni)
    take |-> operation_i.action.op inside {OpBar, OpB2r});
`endif
endmodule
