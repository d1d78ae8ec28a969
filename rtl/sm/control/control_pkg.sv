// The types inside the branch unit and the barrier unit.
package control_pkg;
  import unit_pkg::*;
  import sm_pkg::*;

  // ---- From the branch unit to its mechanism of divergence ----

  // What `lanes` do. The other active lanes go on at `next`.
  typedef enum logic [2:0] {
    StackNext,   // nothing: they too go on
    StackJump,   // they go to `target`, and run first
    StackBrdiv,  // the same, if a lane of `named` has not exited and is not among them
    StackSsy, StackPbk, StackSync, StackBrk, StackExit
  } stack_op_e;

  typedef struct packed {
    stack_op_e op;
    warp_t     warp;
    lanes_t    active;
    lanes_t    lanes;  // some of those; at least one, but for StackNext
    lanes_t    named;
    pc_t       target, next;
  } stack_command_t;

  // ---- The SIMT stack ----

  typedef enum logic [1:0] {TokenDivergence, TokenSync, TokenBreak} token_kind_e;

  // All that SYNC and BRK must know of the tokens on a stack, however deep it is.
  typedef struct packed {
    logic may_break;  // there is a PBK's
    logic may_sync;   // there is an SSY's, with no PBK's above it
  } scope_t;

  typedef struct packed {
    lanes_t      lanes;
    scope_t      below;  // of the tokens under this one: a pop restores it
    pc_t         pc;
    token_kind_e kind;
  } token_t;

  typedef enum logic [2:0] {Rest, Gather, GatherLast, Request, Await, Scatter} spill_phase_e;

  // ---- Barriers ----

  localparam int Barriers = 16;  // of a block

  typedef logic [$clog2(Barriers)-1:0]     barrier_t;
  typedef logic [$clog2(WarpSize + 1)-1:0] lane_count_t;

  // A count of a block's warps. Its highest value is more than any block has.
  typedef logic [$clog2(MaxBlockWarps + 2)-1:0] warp_count_t;

  // What the barrier unit does in a clock.
  typedef enum logic [2:0] {
    EventNone,
    EventExit,    // a warp has ended,
    EventCheck,   // which may have completed a barrier
    EventArrive,  // BAR
    EventPass,    // BAR with no guarded lane
    EventFault,   // BAR with bad operands
    EventRead     // B2R
  } event_e;

  // The votes that threads have cast at a barrier.
  typedef struct packed {
    logic  any_against;
    word_t in_favour;
  } tally_t;

  // A warp comes to a barrier.
  typedef struct packed {
    logic        waits;
    warp_count_t expected;  // 0 for all that have not exited
    logic        any_against;
    lane_count_t in_favour;
  } arrival_t;
endpackage
