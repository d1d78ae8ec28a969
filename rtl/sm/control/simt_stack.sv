// Every warp's reconvergence stack: which lanes run next, and where. docs/divergence.md has the
// rules. A token is a mask and an address; when no lane is left running, the top one pops.
//
//   lookup ─┬─▶ u_states ─ live, broken ─┐
//           └─▶ u_tokens ─ top token ────┼─▶ one step ─▶ done, redirect
//                  ▲▼          command ──┘      └─▶ back to both RAMs
//              token_spiller ◀─▶ local memory
//
// A warp is looked up at least a clock before its command, and no sooner than the clock in which
// the command before is done. A command stands until it is done: at once, unless it pops a token
// whose lanes are all gone, or needs memory. Stopping lanes twice does no harm, so such a command
// is simply tried again on the new state, and needs no state machine.
module simt_stack
  import sm_pkg::*;
  import control_pkg::*;
#(
  parameter  int Warps    = 48,
  parameter  int Places   = 16,  // for a warp's tokens: a power of two, at least SpillTokens
  localparam int WarpBits = Warps > 1 ? $clog2(Warps) : 1
) (
  input  logic           clk_i, rst_ni,
  input  logic           start_valid_i,
  input  warp_t          start_warp_i,

  input  logic           lookup_valid_i,
  input  warp_t          lookup_warp_i,
  input  logic           command_valid_i,
  input  stack_command_t command_i,
  output logic           done_o,  // for one clock, with the next two
  output logic           fault_o,
  output redirect_t      redirect_o,

  output logic           spill_valid_o,
  input  logic           spill_ready_i,
  output spill_t         spill_o,
  output spill_data_t    spill_data_o,
  input  logic           spill_done_i, spill_overflow_i,
  input  spill_data_t    spill_data_i,

  output logic           idle_o
);
  typedef logic [WarpBits-1:0]           slot_t;
  typedef logic [$clog2(Places)-1:0]     place_t;  // a warp's places are a ring
  typedef logic [$clog2(Places + 1)-1:0] count_t;

  typedef struct packed {
    lanes_t                          live;     // not yet exited
    lanes_t                          broken;   // by a BRK, until its PBK's token pops
    scope_t                          scope;
    count_t                          held;     // tokens in the ring
    logic [$bits(spill_o.group)-1:0] spilled;  // groups of them in memory
  } state_t;

  // ---- The warp's state ----
  logic [Warps-1:0] fresh_q;  // started, and not yet written to the RAM
  place_t           top_q[Warps];  // in flip-flops, so that both RAMs can be read in one clock
  slot_t            slot;
  state_t           stored, state, state_d;
  place_t           top, top_d;
  token_t           top_token;

  // Until its first command, all of a warp's lanes are active.
  assign slot  = slot_t'(command_i.warp);
  assign state = fresh_q[slot] ? '{live: command_i.active, default: '0} : stored;
  assign top   = top_q[slot];

  // ---- What the command does to the masks ----
  stack_op_e op;
  lanes_t    others, running, live, broken;
  logic      jumps, stops, is_illegal;

  assign op         = command_i.op;
  assign jumps      = op == StackJump ||
                      op == StackBrdiv && (command_i.named & state.live & ~command_i.lanes) != '0;
  assign stops      = op inside {StackSync, StackBrk, StackExit};
  assign is_illegal = op == StackSync && !state.scope.may_sync ||
                      op == StackBrk && !state.scope.may_break;
  assign others     = command_i.active & ~command_i.lanes;
  assign running    = jumps ? command_i.lanes : stops ? others : command_i.active;
  assign live       = op == StackExit ? state.live & ~command_i.lanes : state.live;
  assign broken     = op == StackBrk ? state.broken | command_i.lanes : state.broken;

  // ---- Push. The one that fills the ring waits for a spill, so the next always finds room. ----
  token_t new_token;
  scope_t new_scope;
  logic   wants_push, is_full, push, spill;

  assign wants_push = op inside {StackSsy, StackPbk} || jumps && others != '0;
  assign is_full    = state.held == count_t'(Places);
  assign push       = command_valid_i && wants_push && !is_full;
  assign spill      = command_valid_i && is_full;

  always_comb
    if (jumps) begin
      new_token = '{kind: TokenDivergence, pc: command_i.next, lanes: others, below: state.scope};
      new_scope = state.scope;
    end else begin
      new_token = '{kind: op == StackSsy ? TokenSync : TokenBreak, pc: command_i.target,
                    lanes: command_i.active, below: state.scope};
      new_scope = '{may_sync: op == StackSsy, may_break: op == StackPbk || state.scope.may_break};
    end

  // ---- Pop ----
  lanes_t still_broken, woken;
  logic   wants_pop, is_lost, pop, fill;

  assign wants_pop    = stops && !is_illegal && others == '0 && live != '0;
  assign is_lost      = wants_pop && state.held == '0 && state.spilled == '0;
  assign pop          = command_valid_i && wants_pop && state.held != '0;
  assign fill         = command_valid_i && wants_pop && state.held == '0 && state.spilled != '0;
  assign still_broken = top_token.kind == TokenBreak ? broken & ~top_token.lanes : broken;
  assign woken        = top_token.lanes & live & ~still_broken;

  // ---- Spill and fill: the oldest tokens lie just above a full ring's top ----
  logic [$clog2(SpillTokens)-1:0] nth;
  logic                           spill_read, fill_write, moved, overflow, spiller_idle;
  token_t                         filled_token;

  token_spiller u_spiller (
    .clk_i, .rst_ni, .spill_valid_o, .spill_ready_i, .spill_data_o,
    .spill_done_i, .spill_overflow_i, .spill_data_i,
    .spill_i(spill), .fill_i(fill), .done_o(moved), .overflow_o(overflow), .nth_o(nth),
    .read_o (spill_read), .token_i(top_token), .write_o(fill_write), .token_o(filled_token),
    .idle_o (spiller_idle)
  );

  assign spill_o = '{warp: command_i.warp, is_fill: !is_full,
                     group: is_full ? state.spilled : state.spilled - 1'b1};

  // ---- The outcome ----
  logic step;  // the state changes

  always_comb
    if (!command_valid_i) done_o = 1'b0;
    else if (spill)       done_o = moved;
    else if (fill)        done_o = overflow;
    else if (push)        done_o = state.held != count_t'(Places - 1);
    else if (pop)         done_o = woken != '0;
    else                  done_o = 1'b1;

  assign step       = done_o || push || pop || moved;
  assign fault_o    = is_illegal || is_lost || overflow;
  assign redirect_o = '{warp: command_i.warp, active: pop ? woken : running,
                        pc: pop ? top_token.pc : jumps ? command_i.target : command_i.next};

  assign top_d           = push ? top + 1'b1 : pop ? top - 1'b1 : top;
  assign state_d.live    = live;
  assign state_d.broken  = pop ? still_broken : broken;
  assign state_d.scope   = push ? new_scope : pop ? top_token.below : state.scope;
  assign state_d.spilled = spill ? state.spilled + 1'b1 : fill ? spill_o.group : state.spilled;
  assign state_d.held    = push  ? state.held + 1'b1 :
                           pop   ? state.held - 1'b1 :
                           spill ? count_t'(Places - SpillTokens) :
                           fill  ? count_t'(SpillTokens) : state.held;

  always_ff @(posedge clk_i) begin
    if (step)          {fresh_q[slot], top_q[slot]} <= {1'b0, top_d};
    if (start_valid_i) {fresh_q[slot_t'(start_warp_i)], top_q[slot_t'(start_warp_i)]} <= '1;
  end

  // ---- The RAMs, read for the next command or for another step of this one ----
  logic   read;
  slot_t  read_slot;
  place_t read_place, write_place;

  assign read        = lookup_valid_i || step && !done_o;
  assign read_slot   = lookup_valid_i ? slot_t'(lookup_warp_i) : slot;
  assign read_place  = spill_read                ? top + 1'b1 + place_t'(nth) :
                       step && read_slot == slot ? top_d : top_q[read_slot];
  assign write_place = fill_write ? top - place_t'(SpillTokens - 1) + place_t'(nth) : top + 1'b1;

  wg_write_first_ram #(.Depth(Warps), .Width($bits(state_t))) u_states (
    .clk_i, .write_i(step), .write_address_i(slot), .write_data_i(state_d),
    .read_i(read), .read_address_i(read_slot), .read_data_o(stored)
  );

  wg_write_first_ram #(.Depth(2 ** WarpBits * Places), .Width($bits(token_t))) u_tokens (
    .clk_i, .write_i(push || fill_write), .write_address_i({slot, write_place}),
    .write_data_i(fill_write ? filled_token : new_token),
    .read_i(read || spill_read), .read_address_i({read_slot, read_place}), .read_data_o(top_token)
  );

  assign idle_o = !start_valid_i && !lookup_valid_i && !step && spiller_idle;

  logic unused_warps;  // their upper bits, in a small SM
  assign unused_warps = ^{start_warp_i, lookup_warp_i};

`ifndef SYNTHESIS
  wg_channel_checks #(.Width($bits(spill_t) + $bits(spill_data_t))) u_spill_checks (
    .clk_i, .rst_ni, .valid_i(spill_valid_o), .ready_i(spill_ready_i),
    .payload_i({spill_o, spill_data_o})
  );
  wg_channel_checks #(.Width($bits(stack_command_t))) u_command_checks (
    .clk_i, .rst_ni, .valid_i(command_valid_i), .ready_i(done_o), .payload_i(command_i)
  );

  no_lookup_while_a_command_is_under_way: assert property (@(posedge clk_i) disable iff (!rst_ni)
    lookup_valid_i && command_valid_i |-> done_o);
  active_lanes_are_live: assert property (@(posedge clk_i) disable iff (!rst_ni)
    command_valid_i |-> (running & ~state.live) == '0);
  only_a_push_finds_the_ring_full: assert property (@(posedge clk_i) disable iff (!rst_ni)
    spill |-> wants_push);
`endif
endmodule
