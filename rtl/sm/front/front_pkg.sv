// What the parts of the front end say to each other. docs/sm/front_end.md draws them.
package front_pkg;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;

  // ---- The two caches ----

  localparam int LineInstructions = 8 * LineBytes / $bits(instruction_t);

  typedef logic [$clog2(LineInstructions)-1:0]     column_t;  // an instruction's place in its line
  typedef logic [$bits(pc_t)-$bits(column_t)-1:0]  line_index_t;

  // A kernel's code, or its parameter bank.
  typedef struct packed {
    line_t       base;
    line_index_t last;  // nothing is prefetched beyond this line
  } segment_t;

  // A line is named by its segment's base and its place there, so a hit needs no adder.
  typedef struct packed {
    line_t       base;
    line_index_t index;
  } line_name_t;

  typedef struct packed {
    warp_t       waiter;  // the warp's bit in wake_o, where each scheduler's slots lie together
    logic        waits;   // after a miss, until it is woken; otherwise a miss only prefetches
    segment_t    segment;
    line_index_t index;
  } lookup_t;

  // ---- Decode ----

  // The ports of dispatch_unit, as GF100 has them.
  typedef enum logic [1:0] {PortControl, PortCore, PortSfu, PortMemory} port_e;

  localparam int Ports = int'(PortMemory) + 1;

  // What fetch does after an instruction.
  typedef enum logic [1:0] {
    FlowOn,
    FlowBranch,   // it waits for a redirect
    FlowBarrier,  // it waits for the warp's resume bit
    FlowSerial    // it waits for the warp to have nothing in flight, as it did before this one
  } flow_e;

  // How a warp's turn in fetch ends. In the last three cases its instruction is kept for a replay.
  typedef enum logic [2:0] {
    IsAccepted,
    MissesCode,
    MissesParameter,
    MustDrain,   // all that it has in flight must retire first
    FindsNoRoom  // in the scoreboard
  } outcome_e;

  // What decode needs to know of the warp.
  typedef struct packed {
    warp_t     warp;
    pc_t       pc;
    word_t     order;
    lanes_t    active;
    register_t register_base;
  } context_t;

  // An issued_t without its constant. The ticket has no tag yet.
  typedef struct packed {
    ticket_t        ticket;
    action_t        action;
    predicate_t     guard, p_in;
    operand_t [2:0] sources;
  } decoded_instruction_t;
endpackage
