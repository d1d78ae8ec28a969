// Why each of a scheduler's warps is or is not fetched for. Each state is a vector with a bit for
// each warp, so that any number can change state in a clock.
//
//                 ┌──────────────── accepted, or no room ─────────────────┐
//                 ▼                                                       │
//   start ─▶ runnable ── selected ─▶ (in fetch_unit's S2) ────────────────┤
//                 ▲                        ▲ redirect                     │
//                 │                        └────── (stopped) ◀── branch ──┤
//                 │   done ◀─ exiting ◀─ no lanes ─┘                      │
//                 ├── wake ─────────────────────── (stopped) ◀── miss ────┤
//                 ├── resume ───────────────────── at barrier ◀─ BAR ─────┤
//                 └── nothing in flight ────────── draining ◀─── MEMBAR ──┘
module warp_states
  import front_pkg::*;
#(
  parameter int Slots = 24
) (
  input  logic             clk_i, rst_ni,
  input  logic [Slots-1:0] started_i, exited_i, resume_i, wake_i, in_flight_i,
  input  logic [Slots-1:0] selected_i,  // it enters S2,
  input  logic [Slots-1:0] fetched_i,   // and this one leaves it, as the next two say
  input  outcome_e         outcome_i,
  input  flow_e            flow_i,
  output logic [Slots-1:0] runnable_o, at_barrier_o,
  output logic [Slots-1:0] new_o,       // none of its instructions has been accepted
  output logic [Slots-1:0] replays_o,   // its next instruction is in the replay buffer
  output logic [Slots-1:0] done_o,      // for one clock
  output logic             idle_o       // no warp changes state by itself
);
  typedef logic [Slots-1:0] slots_t;

  typedef struct packed {
    slots_t runnable, at_barrier, draining, exiting;  // a warp is in at most one of these
    slots_t is_new, replays;
  } states_t;

  states_t states_d, states_q;
  slots_t  accepted, refused, goes_on, meets_barrier, drains, drained;
  logic    changes;

  assign accepted      = outcome_i == IsAccepted ? fetched_i : '0;
  assign refused       = outcome_i inside {IsAccepted, MissesCode} ? '0 : fetched_i;
  assign goes_on       = outcome_i == FindsNoRoom ? fetched_i : flow_i == FlowOn ? accepted : '0;
  assign drains        = outcome_i == MustDrain ? fetched_i : flow_i == FlowSerial ? accepted : '0;
  assign meets_barrier = flow_i == FlowBarrier ? accepted : '0;
  assign drained       = states_q.draining & ~in_flight_i;

  assign runnable_o   = states_q.runnable;
  assign at_barrier_o = states_q.at_barrier;
  assign new_o        = states_q.is_new;
  assign replays_o    = states_q.replays;
  assign done_o       = states_q.exiting & ~in_flight_i;

  assign states_d = '{
    runnable:   (runnable_o | resume_i | started_i | wake_i | drained | goes_on) & ~selected_i,
    at_barrier: (states_q.at_barrier & ~resume_i) | meets_barrier,
    draining:   (states_q.draining & ~drained) | drains,
    exiting:    (states_q.exiting & ~done_o) | exited_i,
    is_new:     (states_q.is_new & ~accepted) | started_i,
    replays:    (states_q.replays & ~accepted) | refused
  };

  assign idle_o  = (drained | done_o) == '0;
  assign changes = !idle_o ||
                   (started_i | exited_i | resume_i | wake_i | selected_i | fetched_i) != '0;

  always_ff @(posedge clk_i)
    if (!rst_ni)      states_q <= '0;
    else if (changes) states_q <= states_d;

`ifndef SYNTHESIS
  slots_t occupied;

  assign occupied = states_q.runnable | states_q.at_barrier | states_q.draining | states_q.exiting |
                    fetched_i;

  a_warp_starts_in_a_free_slot: assert property (@(posedge clk_i) disable iff (!rst_ni)
    started_i != '0 |-> (started_i & (occupied | in_flight_i)) == '0);
  only_a_warp_at_a_barrier_resumes: assert property (@(posedge clk_i) disable iff (!rst_ni)
    resume_i != '0 |-> (resume_i & ~states_q.at_barrier) == '0);
  only_a_stopped_warp_is_woken: assert property (@(posedge clk_i) disable iff (!rst_ni)
    wake_i != '0 |-> (wake_i & occupied) == '0);
`endif
endmodule
