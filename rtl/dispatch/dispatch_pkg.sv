// What the dispatch unit knows of an instruction, and what it says to the rest of the SM.
// The types are wide enough for the largest unit; a smaller one leaves their upper bits at zero.
package dispatch_pkg;
  localparam int MaxSlots     = 64;   // warps of one scheduler
  localparam int MaxPorts     = 8;
  localparam int MaxTags      = 64;   // scoreboard entries of one warp
  localparam int MaxRegisters = 256;  // of one warp
  localparam int MaxHold      = 255;  // clocks
  localparam int Sources      = 3;    // register operands that an instruction reads
  localparam int QuadSize     = 4;    // registers in the widest operand
  localparam int Predicates   = 7;    // P0 to P6. Number 7 is PT, which is never written.

  // For each instruction that a scheduler can issue in a clock, a warp buffers four. To issue on
  // every clock it needs three: one issues, one is checked, and one arrives from decode.
  localparam int BufferDepth = 4;

  // A policy may choose no warp, though one is eligible, this many times in a row.
  localparam int LongestIdle = 1024;

  typedef logic [$clog2(MaxSlots)-1:0]    slot_t;   // a warp, as its own scheduler numbers it
  typedef logic [$clog2(MaxTags)-1:0]     tag_t;    // one of a warp's scoreboard entries
  typedef logic [$clog2(MaxHold + 1)-1:0] hold_t;
  typedef logic [MaxPorts-1:0]            ports_t;  // a set of ports, one bit each

  // One, two or four registers. An operand is aligned to its size, so it lies within one quad:
  // R5 is '{1, 'b0010}, and the pair R6 and R7 is '{1, 'b1100}. An absent one has an empty mask.
  typedef struct packed {
    logic [$clog2(MaxRegisters / QuadSize)-1:0] quad;
    logic [QuadSize-1:0]                        mask;
  } operand_t;

  typedef operand_t [Sources-1:0] sources_t;

  // What an instruction writes.
  typedef struct packed {
    logic [$clog2(Predicates + 1)-1:0] predicate;  // its number; PT for none
    operand_t                          registers;
  } result_t;

  // What an instruction needs in order to start.
  typedef struct packed {
    logic   exclusive;  // it issues alone, and holds its port in every scheduler
    hold_t  hold;       // clocks for which it occupies the port, at least 1
    ports_t ports;      // any one of these will do
  } demand_t;

  typedef struct packed {
    logic                  is_load;     // its result comes from memory, so it may take long
    logic                  reads_late;  // it reads `sources` after issue, and will say when
    demand_t               demand;
    result_t               result;
    logic [Predicates-1:0] predicates;  // that it reads, the guard included
    sources_t              sources;
  } instruction_t;

  // An instruction's scoreboard entries. They travel with it, and come back as releases.
  typedef struct packed {
    tag_t read;   // if it reads late: release this once it has its sources
    tag_t write;  // if it has a result: release this once that can be read
  } tags_t;

  typedef struct packed {
    logic on_load;  // it is blocked, and among the results that it waits for is a load's
    logic blocked;
  } hazard_t;

  typedef struct packed {
    slot_t slot;
    tag_t  tag;
  } release_t;

  function automatic logic overlap(operand_t x, operand_t y);
    return x.quad == y.quad && (x.mask & y.mask) != '0;
  endfunction

  function automatic logic overlap_any(sources_t sources, operand_t y);
    return overlap(sources[0], y) || overlap(sources[1], y) || overlap(sources[2], y);
  endfunction

  function automatic logic has_result(result_t result);
    return result.registers.mask != '0 || int'(result.predicate) != Predicates;
  endfunction
endpackage
