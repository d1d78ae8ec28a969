// What the units of an SM say to each other, in the order of an instruction's life.
// docs/sm/README.md draws them. The types fit the largest SM; a smaller one leaves their upper bits
// at zero. A block is always a thread block here.
//
// A channel NAME has NAME_valid, NAME_ready and a struct; rows of data go beside the struct. What
// is valid stays as it is until it is taken, and valid never waits for ready. A channel with no
// ready is always taken.
package sm_pkg;
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;

  // ---- Sizes and numbers ----

  localparam int WarpSize       = 32;
  localparam int MaxWarps       = 64;
  localparam int MaxBlocks      = 32;
  localparam int MaxBlockWarps  = 32;
  localparam int MaxThreads     = MaxBlockWarps * WarpSize;  // of a block
  localparam int MaxRegisters   = 2048;  // in one scheduler's file, each a row
  localparam int MaxArrayRows   = 2048;  // of the array that holds the L1 and shared memory
  localparam int LineBytes      = WarpSize * WordBits / 8;  // a line, a row and a register: 128
  localparam int OffsetBits     = $clog2(LineBytes);
  localparam int AddressBits    = 48;
  localparam int WritePorts     = 2;     // results that a scheduler's file takes in a clock

  typedef logic [WarpSize-1:0]                 lanes_t;      // a set of lanes, one bit each
  typedef logic [$clog2(WarpSize)-1:0]         lane_t;
  typedef word_t [WarpSize-1:0]                row_t;        // a word for each lane, or bank
  typedef logic [$clog2(MaxWarps)-1:0]         warp_t;       // of scheduler warp % Schedulers
  typedef logic [$clog2(MaxBlocks)-1:0]        block_t;      // a block's place in the SM
  typedef logic [$clog2(MaxRegisters)-1:0]     register_t;   // physical: the warp's base is added
  typedef logic [$clog2(MaxArrayRows)-1:0]     array_row_t;
  typedef logic [$clog2(MaxThreads + 1)-1:0]   threads_t;
  typedef logic [23:0]                         pc_t;         // the index of an instruction
  typedef logic [23:0]                         size_t;       // in bytes, within a block or a thread
  typedef logic [AddressBits-OffsetBits-1:0]   line_t;       // a virtual address, less its offset
  typedef logic [OffsetBits-1:0]               offset_t;     // of a byte in its line
  typedef logic [LineBytes-1:0]                bytes_t;      // a set of a line's bytes

  // The high words of generic addresses. The constant space starts where global memory does.
  localparam word_t SharedWindow    = 32'h0000_1f00;
  localparam word_t LocalWindow     = 32'h0000_1f01;
  localparam word_t ParameterWindow = 32'h0000_1f02;
  localparam word_t GlobalWindow    = 32'h0000_2000;

  // The chip's timers, which run on while an idle SM is not clocked.
  typedef struct packed {
    dword_t nanoseconds;
    dword_t clock;  // hot clocks
  } time_t;

  // ---- Launch ----

  // How the data array is divided: shared memory has the rows below the L1's.
  typedef struct packed {
    array_row_t shared_rows;
    logic [3:0] l1_set_bits;  // the L1 has 2 to this power of sets
    logic [4:0] l1_ways;
  } split_t;

  // Each warp has its own stretch of local memory, in which word w of lane l is word l of line w.
  typedef struct packed {
    line_t base;          // of warp 0's
    size_t warp_lines;    // from one warp's to the next
    size_t bytes;         // that a thread may touch
    size_t token_offset;  // where in a thread's share the SIMT stack spills,
    size_t token_bytes;   // and how far
  } local_memory_t;

  typedef struct packed {
    threads_t z, y, x;
  } thread_id_t;

  // A block, as the chip hands it to the SM.
  typedef struct packed {
    word_t [2:0]   block_id;         // z, y and x
    word_t         grid_id;
    logic [7:0]    sm_id, sms;
    thread_id_t    block_size;
    threads_t      threads;          // that run; a shader may fill only part of its one warp
    logic [7:0]    registers;        // of a thread, rounded up to an even number
    size_t         shared_bytes;
    array_row_t    exchange_rows;    // of shared memory: a shader's inputs, and then its outputs
    line_t         code;
    pc_t           instructions;
    line_t         parameters;
    size_t         parameter_bytes;
    local_memory_t local_memory;
    split_t        split;            // it changes only when the SM is empty
    logic          new_grid;         // lines of data that were cached before may be stale
    logic          new_code;         // and so may lines of code
  } launch_t;

  // A warp starts. Every unit hears it, and keeps what it needs. The warps of a block start in
  // order, from index 0, with no other block's between them.
  typedef struct packed {
    launch_t                          launch;
    block_t                           block;
    warp_t                            warp;
    logic [$clog2(MaxBlockWarps)-1:0] index;  // in its block
    logic                             last;   // of its block
    logic                             alone;  // no other block is in the SM
    lanes_t                           lanes;
    register_t                        register_base;
    array_row_t                       shared_base;
  } start_t;

  // ---- Issue ----

  // Who executes an instruction.
  typedef enum logic [3:0] {
    TargetInt32, TargetFp32, TargetFp64, TargetFp16, TargetConvert, TargetSfu,
    TargetMemory,   // LD, ST, ATOM, RED, MEMBAR and SYS
    TargetTexture,
    TargetBranch,   // all that steers a warp; and, as OpTrap, what this SM cannot execute
    TargetBarrier,  // BAR and B2R
    TargetShuffle,  // SHFL, VOTE and MATCH
    TargetSpecial   // S2R, NOP and WARPSYNC, which has nobody to wait for
  } target_e;

  localparam int Datapaths = int'(TargetSfu) + 1;

  function automatic logic is_arithmetic(target_e target);
    return target <= TargetSfu;
  endfunction

  // Whether that datapath can give two registers.
  function automatic logic has_pairs(target_e target);
    return target inside {TargetInt32, TargetFp64, TargetConvert};
  endfunction

  // Goes with an instruction from issue to write-back: who it is, and where its result belongs.
  typedef struct packed {
    word_t              order;      // counts the warp's instructions, for the retirement port
    warp_t              warp;
    logic               holds_tag;  // it has a scoreboard entry, to be released
    dispatch_pkg::tag_t tag;
    register_t          d;
    width_t             words;      // of d: 0 for none, or for RZ
    logic [2:0]         p_out;      // TruePredicate for none
    lanes_t             lanes;      // that execute it: those active, and then only the guarded ones
  } ticket_t;

  typedef enum logic [1:0] {
    FromNowhere,   // zeros: RZ, or a source that is not used
    FromRegister,
    FromConstant,  // an immediate or a parameter, which decode has looked up
    FromPredicate  // `index` is the predicate's
  } origin_e;

  // Four registers of a store's data come as two pairs, in b and c. So only TEX has wider sources.
  typedef struct packed {
    origin_e   origin;
    width_t    words;
    register_t index;
  } operand_t;

  // What to do, for whichever unit does it.
  typedef struct packed {
    target_e target;
    op_e     op;
    mods_t   mods;
    pc_t     pc;
    word_t   immediate;  // an offset, a branch target or a special register
    lanes_t  active;     // before the guard
  } action_t;

  // An instruction on its way to an operand collector.
  typedef struct packed {
    ticket_t        ticket;
    action_t        action;
    predicate_t     guard, p_in;
    operand_t [2:0] sources;  // c, b and a
    dword_t         constant;
  } issued_t;

  // ---- Execution ----

  // A latency counts from an issue to a dependent issue, so not all of it is the unit's. Three
  // clocks bring the operation there: one out of the front end, and two in an operand collector.
  // Two more take its result's retirement through the scoreboard to the next issue.
  localparam int ClocksOutsideUnit = 3 + 2;

  // Low word first. A word that the instruction does not read may hold anything.
  typedef struct packed {
    row_t [1:0] c, b, a;
  } operands_t;

  // An instruction with its operands, which go beside it. A TEX with a source of four registers
  // comes twice in a row: with the lower pairs, and then with the upper ones.
  typedef struct packed {
    ticket_t ticket;
    action_t action;
    lanes_t  p;      // the predicate that it reads
    logic    upper;  // the second of those two
    logic    more;   // the first
  } operation_t;

  typedef enum logic [2:0] {
    FaultNone,
    FaultAddress,     // out of bounds, or a space that does not allow the access
    FaultAlignment,
    FaultTarget,      // of a call or a return
    FaultStack,       // a SYNC or BRK with no token, or an overflow
    FaultBarrier,     // its number, or its count of threads
    FaultTrap
  } fault_e;

  // One register of a result, with its row beside it. Every instruction sends at least one, even if
  // it writes nothing, and a load may send each register in several parts.
  typedef struct packed {
    ticket_t    ticket;
    logic [1:0] word;       // the row goes to register ticket.d + word,
    lanes_t     written;    // in these lanes; none if ticket.words is 0
    lanes_t     predicate;  // with `last`, this goes to ticket.p_out in ticket.lanes
    logic       last;       // the instruction retires
    fault_e     fault;      // with `last`: it did nothing, and the kernel must stop
  } result_t;

  // The whole result of an instruction that writes at most one register.
  function automatic result_t only_result(ticket_t ticket, lanes_t predicate, fault_e fault);
    return '{ticket: ticket, word: '0, predicate: predicate, last: 1'b1, fault: fault,
             written: ticket.words != '0 && fault == FaultNone ? ticket.lanes : '0};
  endfunction

  // Results come to write-back from each datapath, and then from the units on the service buses.
  // The load/store unit has two channels.
  typedef enum logic [1:0] {ByLoadStore, ByTexture, ByControl, ByEarlyLoad} service_unit_e;

  localparam int ServiceUnits  = int'(ByEarlyLoad) + 1;
  localparam int ResultSources = Datapaths + ServiceUnits;

  // From write-back to the front end.
  typedef struct packed {
    warp_t              warp;
    logic               holds_tag;
    dispatch_pkg::tag_t tag;
  } retired_t;

  // ---- Control flow ----

  // Where a warp goes on. Fetch waits for one after each instruction of TargetBranch, but for SSY
  // and PBK, which send none. Nor does one that faults.
  typedef struct packed {
    warp_t  warp;
    pc_t    pc;
    lanes_t active;  // none: all its threads have exited
  } redirect_t;

  // Tokens go between a SIMT stack and local memory four at a time, two words each.
  localparam int SpillTokens = 4;

  typedef word_t [2*SpillTokens-1:0] spill_data_t;

  typedef struct packed {
    warp_t       warp;
    logic        is_fill;
    logic [15:0] group;  // counted from the bottom of the stack
  } spill_t;

  // ---- Memory ----

  localparam int PendingEntries = 128;           // instructions that the load/store unit remembers
  localparam int WaiterEntries  = 256;           // requests that wait in the L1 for the L2's data
  localparam int MaxPasses      = 4 * WarpSize;  // of an instruction: for each word of each lane

  typedef logic [$clog2(PendingEntries + 1)-1:0] cookie_entry_t;  // or one past them, for a spill
  typedef logic [$clog2(MaxPasses + 1)-1:0]      weight_t;        // see pending_table

  // An atomic's lanes, as the L2 needs them. The row holds each lane's operands in a record: b, and
  // for a compare-and-swap then c, each as a word or a pair. Lane l has record l, counted round
  // the row. The reply has each old value at the start of that lane's record.
  typedef struct packed {
    atomic_mode_e           mode;
    type_e                  data_type;
    logic                   returns_old;
    offset_t [WarpSize-1:0] offsets;
  } atomic_t;

  // Whose lanes a request carries. Only an atomic needs `lanes`; the rest is for the checker.
  typedef struct packed {
    word_t  order;
    warp_t  warp;
    lanes_t lanes;  // none for local memory
  } owner_t;

  typedef enum logic [2:0] {
    LineLoad,          // through the L1
    LineLoadUncached,  // past it, and only the sectors that hold `bytes`
    LineStore,         // to global memory: it goes on to the L2, and the L1 drops its copy
    LineStoreLocal,    // stays in the L1 until the line is evicted
    LineAtomic,        // done by the L2
    LineFence,         // waits for all earlier writes to be done, and drops the global lines
    LineFlushLocal     // writes back and drops all warps' local lines, and then is a LineFence
  } line_op_e;

  // The load/store unit's own note, which comes back with the answer.
  typedef struct packed {
    cookie_entry_t entry;     // in its pending table
    lanes_t        lanes;     // that take data from the answer
    weight_t       weight;    // those of one instruction's requests add up to 0
    logic          is_local;  // the line holds only
    logic [1:0]    word;      // this word of each lane's value
  } cookie_t;

  // From the load/store unit to the L1, with a row. Requests take effect in order. Each is answered
  // once, in any order, by its cookie and the line. One that writes global memory is answered no
  // sooner than it has left the SM.
  typedef struct packed {
    line_op_e op;
    line_t    line;
    logic     is_local;
    bytes_t   bytes;
    atomic_t  atomic;
    owner_t   owner;
    cookie_t  cookie;
  } line_request_t;

  // One pass over the banks of shared memory, each at a row of its own. With no bytes to write it
  // reads, and the words come in the next clock.
  typedef struct packed {
    array_row_t [WarpSize-1:0] rows;
    bytes_t                    write;
  } bank_request_t;

  typedef enum logic [1:0] {MemoryRead, MemoryWrite, MemoryAtomic} memory_op_e;
  typedef enum logic [1:0] {ClientL1, ClientInstructions, ClientParameters} client_e;

  // The index is the client's own. The L1's is the widest: a flag, and one of its entries.
  typedef struct packed {
    client_e                              client;
    logic [1 + $clog2(WaiterEntries)-1:0] index;
  } memory_id_t;

  // To the L2. A write or an atomic has a row; beside a read, those wires may hold anything, and
  // may change while it waits. Requests for one line take effect in order. Each is answered once,
  // in any order, by its id and a row.
  typedef struct packed {
    memory_op_e op;
    memory_id_t id;
    line_t      line;
    bytes_t     bytes;
    atomic_t    atomic;
    owner_t     owner;
  } memory_request_t;

  // The read of a whole line, by one of the front end's caches.
  typedef struct packed {
    memory_id_t id;
    line_t      line;
  } line_read_t;

  // A SYS asks the host to serve the mailboxes of these lanes, which are in the L2 by now.
  typedef struct packed {
    service_e service;
    owner_t   owner;
  } mailbox_t;

  // Where the lanes of an LD, ST, ATOM or RED go, for the retirement port. A lane that reads a
  // parameter, or strays just outside its shared or local memory, is in none of the four sets.
  typedef struct packed {
    word_t  order;
    warp_t  warp;
    lanes_t to_global, to_constant, to_shared, to_local;
  } access_t;

  // ---- Events: each is set for one clock, and counted ----

  typedef struct packed {
    logic icache_miss, icache_fill, parameter_miss;
  } front_events_t;

  typedef struct packed {
    logic shared_access, shared_pass, global_access, global_request, local_access, replay;
  } lsu_events_t;

  typedef struct packed {
    logic hit, miss, merged_miss, eviction, write_back, stall;
  } l1_events_t;

  typedef struct packed {
    logic          issue;           // by any scheduler
    logic          bank_conflict;   // a read of any register file waits
    logic          token_transfer;
    front_events_t front;
    lsu_events_t   lsu;
    l1_events_t    l1;
  } events_t;
endpackage
