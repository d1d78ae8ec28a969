// Fetch for one scheduler: one instruction a clock, of any warp. It never guesses: a warp stops
// behind a branch, so all that is decoded will issue.
//
//            S1 select                      S2 fetch and decode
//   redirect ──────────────┐       ┌─▶ instruction cache ─┬─▶ (decoder) ─▶ accepted?
//   warps ─▶ fetch_arbiter ┼─▶ pc ─┤                      │                 │ no
//   the same warp again ───┘       └─▶ replay buffer ─────┘ ◀───────────────┘
//
// An instruction that cannot be accepted yet goes to its warp's replay buffer. So a warp never
// needs a line of both caches at once, and they cannot undo each other's work.
module fetch_unit
  import unit_pkg::*, decode_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter  int Schedulers = 2, Scheduler = 0, Slots = 24, RoundRobin = 0,
  localparam int SlotBits   = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                clk_i, rst_ni,

  // Of this scheduler's warps
  input  logic                start_valid_i,
  input  start_t              start_i,
  input  logic                redirect_valid_i,
  input  redirect_t           redirect_i,
  input  logic [Slots-1:0]    resume_i,
  input  logic [Slots-1:0]    wake_i,  // the line that it missed has come
  output logic [Slots-1:0]    at_barrier_o, done_o,

  // What holds a warp back
  input  logic [Slots-1:0]    buffer_room_i, buffer_empty_i, just_issued_i, dispatch_ready_i,
  input  logic [Slots-1:0]    in_flight_i,       // some of its instructions have yet to retire
  input  logic                in_flight_full_i,  // the warp in S2 may have no more

  // S2: the caches and the decoder answer within the clock
  output logic                code_valid_o,
  output lookup_t             code_o,
  output column_t             code_column_o,
  input  logic                code_hit_i,
  input  instruction_t        code_i,
  output instruction_t        word_o,
  output context_t            context_o,
  input  flow_e               flow_i,
  input  logic                reads_parameter_i,
  output logic                parameter_valid_o,
  output lookup_t             parameter_o,
  input  logic                parameter_hit_i,
  output logic                accepted_o,
  output logic [SlotBits-1:0] slot_o,
  output logic                first_o,  // of its warp

  output logic                idle_o   // but for resume_i and wake_i
);
  typedef logic [SlotBits-1:0] slot_t;
  typedef logic [Slots-1:0]    slots_t;

  function automatic slot_t slot_of(warp_t warp);
    return slot_t'(warp / warp_t'(Schedulers));
  endfunction

  // ---- What is kept of each warp ----

  typedef struct packed {
    segment_t  code, parameters;
    register_t register_base;
    lanes_t    lanes;
  } constants_t;  // from its start

  typedef struct packed {
    word_t  order;
    lanes_t active;
  } progress_t;

  constants_t   constants_d, constants_q[Slots];
  progress_t    progress_d, progress_q[Slots];  // these two mean nothing while the warp is new
  pc_t          pc_d, pc_q[Slots];
  instruction_t replay_q[Slots];
  slot_t        start_slot;
  slots_t       runnable, is_new, replays;
  logic         states_idle;

  assign start_slot  = slot_of(start_i.warp);
  assign constants_d = '{
    code:          '{base: start_i.launch.code,
                     last: line_index_t'((start_i.launch.instructions - 1'b1) >> $bits(column_t))},
    parameters:    '{base: start_i.launch.parameters,
                     last: line_index_t'((start_i.launch.parameter_bytes - 1'b1) >> OffsetBits)},
    register_base: start_i.register_base,
    lanes:         start_i.lanes
  };

  always_ff @(posedge clk_i) if (start_valid_i) constants_q[start_slot] <= constants_d;

  // ---- S1: select ----

  typedef struct packed {
    slot_t  slot;
    pc_t    pc;
    logic   redirected;  // and these are its lanes from now on:
    lanes_t active;
  } s1_t;

  s1_t    s1_d, s1_q;
  logic   s1_valid_d, s1_valid_q;
  logic   jumps, exits, other_valid, goes_on, repeats;
  slot_t  redirect_slot, other;
  pc_t    next_pc;
  slots_t has_room, candidates;

  assign redirect_slot = slot_of(redirect_i.warp);
  assign jumps         = redirect_valid_i && redirect_i.active != '0;
  assign exits         = redirect_valid_i && redirect_i.active == '0;
  assign has_room      = buffer_room_i & dispatch_ready_i;

  // A warp can be selected in the very clock of its redirect, or of its resume bit.
  assign candidates = jumps ? '0 : (runnable | resume_i) & has_room;

  fetch_arbiter #(.Slots(Slots), .RoundRobin(RoundRobin)) u_arbiter (
    .clk_i, .rst_ni, .just_issued_i,
    .candidates_i(candidates), .new_i(is_new), .empty_i(buffer_empty_i),
    .valid_o     (other_valid), .slot_o(other)
  );

  // The warp in S2 comes last: only late in the clock is it known whether it goes on.
  assign next_pc    = s1_q.pc + 1'b1;
  assign repeats    = goes_on && has_room[s1_q.slot];
  assign s1_valid_d = jumps || other_valid || repeats;

  always_comb
    if (jumps)
      s1_d = '{slot: redirect_slot, pc: redirect_i.pc, redirected: 1'b1, active: redirect_i.active};
    else if (other_valid)
      s1_d = '{slot: other, pc: is_new[other] ? '0 : pc_q[other], default: '0};
    else
      s1_d = '{slot: s1_q.slot, pc: next_pc, default: '0};

  always_ff @(posedge clk_i) s1_valid_q <= rst_ni && s1_valid_d;
  always_ff @(posedge clk_i) if (s1_valid_d) s1_q <= s1_d;

  // ---- S2: fetch and decode ----

  constants_t constants;
  progress_t  progress;
  warp_t      waiter;
  logic       has_word, must_drain, may_go, names_parameter, needs_parameter;

  assign slot_o    = s1_q.slot;
  assign waiter    = warp_t'(Scheduler * Slots + int'(slot_o));
  assign first_o   = is_new[slot_o];
  assign constants = constants_q[slot_o];
  assign progress  = first_o ? '{order: '0, active: constants.lanes} : progress_q[slot_o];
  assign context_o = '{warp: warp_t'(int'(slot_o) * Schedulers + Scheduler), pc: s1_q.pc,
                       order: progress.order, register_base: constants.register_base,
                       active: s1_q.redirected ? s1_q.active : progress.active};

  assign code_valid_o  = s1_valid_q && !replays[slot_o];
  assign code_column_o = column_t'(s1_q.pc);
  assign code_o        = '{waiter: waiter, waits: 1'b1, segment: constants.code,
                           index: line_index_t'(s1_q.pc >> $bits(column_t))};
  assign word_o        = replays[slot_o] ? replay_q[slot_o] : code_i;
  assign has_word      = s1_valid_q && (replays[slot_o] || code_hit_i);

  assign must_drain      = in_flight_full_i || (flow_i == FlowSerial && in_flight_i[slot_o]);
  assign may_go          = has_word && dispatch_ready_i[slot_o] && !must_drain;
  assign needs_parameter = may_go && reads_parameter_i;
  assign accepted_o      = may_go && (!reads_parameter_i || parameter_hit_i);
  assign goes_on         = accepted_o && flow_i == FlowOn;

  // A new warp touches the first line of its bank, which then comes beside its first line of code.
  // The index must not wait for the decoder, so it goes by the raw fields.
  assign names_parameter   = word_o.a.kind == SourceParam || word_o.b.kind == SourceParam ||
                             word_o.c.kind == SourceParam;
  assign parameter_valid_o = needs_parameter || (s1_valid_q && first_o && !names_parameter);
  assign parameter_o       = '{
    waiter: waiter, waits: needs_parameter, segment: constants.parameters,
    index: names_parameter ? line_index_t'(word_o.immediate >> OffsetBits) : '0
  };

  assign pc_d       = accepted_o ? next_pc : s1_q.pc;
  assign progress_d = '{order:  accepted_o ? progress.order + 1'b1 : progress.order,
                        active: context_o.active};

  always_ff @(posedge clk_i) if (s1_valid_q) pc_q[slot_o] <= pc_d;
  always_ff @(posedge clk_i) if (s1_valid_q) progress_q[slot_o] <= progress_d;
  always_ff @(posedge clk_i) if (has_word && !accepted_o) replay_q[slot_o] <= word_o;

  // ---- Where that leaves the warp ----

  outcome_e outcome;

  always_comb
    if (!has_word)                      outcome = MissesCode;
    else if (must_drain)                outcome = MustDrain;
    else if (!dispatch_ready_i[slot_o]) outcome = FindsNoRoom;
    else if (!accepted_o)               outcome = MissesParameter;
    else                                outcome = IsAccepted;

  warp_states #(.Slots(Slots)) u_states (
    .clk_i, .rst_ni, .resume_i, .wake_i, .in_flight_i, .flow_i, .at_barrier_o, .done_o,
    .started_i (start_valid_i ? slots_t'(1) << start_slot : '0),
    .exited_i  (exits ? slots_t'(1) << redirect_slot : '0),
    .selected_i(s1_valid_d ? slots_t'(1) << s1_d.slot : '0),
    .fetched_i (s1_valid_q ? slots_t'(1) << slot_o : '0), .outcome_i(outcome),
    .runnable_o(runnable), .new_o(is_new), .replays_o(replays), .idle_o(states_idle)
  );

  assign idle_o = !s1_valid_q && !start_valid_i && !redirect_valid_i && states_idle &&
                  (runnable & has_room) == '0;

  logic unused_start;
  assign unused_start = ^start_i;

`ifndef SYNTHESIS
  a_warp_stays_within_its_code: assert property (@(posedge clk_i) disable iff (!rst_ni)
    code_valid_o |-> code_o.index <= code_o.segment.last);
  only_a_stopped_warp_is_redirected: assert property (@(posedge clk_i) disable iff (!rst_ni)
    redirect_valid_i |-> !runnable[redirect_slot] && buffer_empty_i[redirect_slot]);
`endif
endmodule
