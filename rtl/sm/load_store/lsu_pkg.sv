// What the parts of the load/store unit say to each other. load_store_unit draws them.
package lsu_pkg;
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;

  // ---- Sizes ----

  localparam int WordBytes   = WordBits / 8;
  localparam int MaxWords    = 4;  // in one lane's value
  localparam int SharedBanks = LineBytes / WordBytes;

  localparam cookie_entry_t SpillEntry = cookie_entry_t'(PendingEntries);  // a spill has no entry

  typedef logic [$clog2(WordBytes)-1:0]      byte_index_t;
  typedef logic [$clog2(MaxWords)-1:0]       word_index_t;
  typedef logic [$clog2(SharedBanks)-1:0]    shared_bank_t;  // also the place of a word in its line
  typedef logic [SharedBanks-1:0]            shared_banks_t;
  typedef logic [$clog2(PendingEntries)-1:0] pending_index_t;
  typedef logic [AddressBits-1:0]            address_t;

  typedef offset_t    [WarpSize-1:0]    lane_offsets_t;
  typedef array_row_t [SharedBanks-1:0] bank_rows_t;
  typedef row_t       [MaxWords-1:0]    value_rows_t;  // each lane's value, low word first

  // What one lane moves: 2 to this power of bytes. Its address is a multiple of that.
  typedef enum logic [2:0] {Bytes1, Bytes2, Bytes4, Bytes8, Bytes16} access_size_e;

  function automatic access_size_e size_of(type_e data_type);
    case (data_type)
      TypeU8, TypeS8:            return Bytes1;
      TypeU16, TypeS16, TypeF16: return Bytes2;
      TypeU64, TypeS64, TypeF64: return Bytes8;
      TypeB128:                  return Bytes16;
      default:                   return Bytes4;
    endcase
  endfunction

  // The numbers of a value's last byte and last word. They also mask the bits that count within it.
  function automatic logic [$clog2(MaxWords * WordBytes)-1:0] last_byte(access_size_e size);
    return ~('1 << size);
  endfunction

  function automatic word_index_t last_word(access_size_e size);
    return word_index_t'(last_byte(size) >> Bytes4);
  endfunction

  // A value of several words lies in neighbouring banks. This is the first of those around `bank`.
  function automatic shared_bank_t first_bank(shared_bank_t bank, access_size_e size);
    return bank & ~shared_bank_t'(last_word(size));
  endfunction

  // ---- An instruction ----

  typedef struct packed {
    ticket_t    ticket;
    op_e        op;
    space_e     space;
    type_e      data_type;
    logic [3:0] mode;  // cache_mode_e, atomic_mode_e, fence_mode_e or service_e, as `op` says
  } command_t;

  function automatic logic is_access(op_e op);
    return op inside {OpLd, OpSt, OpAtom, OpRed};
  endfunction

  function automatic logic is_atomic(op_e op);
    return op inside {OpAtom, OpRed};
  endfunction

  function automatic logic writes_memory(op_e op);
    return op inside {OpSt, OpAtom, OpRed};
  endfunction

  // One lane's operands of an atomic, on their way to the L2: see sm_pkg::atomic_t.
  function automatic access_size_e record_size(type_e data_type, logic is_swap);
    if (size_of(data_type) == Bytes8) return is_swap ? Bytes16 : Bytes8;
    return is_swap ? Bytes8 : Bytes4;
  endfunction

  // Where a warp's spaces start, and their bytes.
  typedef struct packed {
    array_row_t shared_row;
    line_t      local_line;
    line_t      parameter_line;
  } bases_t;

  typedef struct packed {
    size_t shared_bytes;
    size_t local_bytes;
    size_t parameter_bytes;
  } bounds_t;

  // Where its SIMT stack spills to.
  typedef struct packed {
    line_t local_line;
    size_t offset;  // in each thread's share,
    size_t bytes;   // and how far
  } token_area_t;

  // Where each lane goes. A stray one reads zeros, and goes nowhere.
  typedef struct packed {
    lanes_t to_shared;
    lanes_t to_global;
    lanes_t to_local;
    lanes_t to_constant;
    lanes_t to_parameter;
    lanes_t stray;
  } routes_t;

  // An instruction whose addresses have been checked. With a fault, no lane has a route.
  typedef struct packed {
    command_t command;
    bases_t   bases;
    fault_e   fault;
    routes_t  routes;
  } routed_t;

  // ---- A pass: as much of an instruction as is done in one clock ----

  typedef enum logic [3:0] {
    PassShared,
    PassSwapValue,  // brings c to the banks, ahead of each PassShared of a compare-and-swap
    PassEmpty,      // touches nothing, and is answered with zeros
    PassGlobal, PassLocal, PassConstant, PassParameter, PassFence, PassFlush  // to the L1
  } pass_kind_e;

  typedef struct packed {
    pass_kind_e  kind;
    lanes_t      lanes;
    address_t    address;  // of the lowest of them, unless they go to shared memory
    word_index_t word;     // of their values, in a PassLocal
    logic        first;    // of its instruction
    logic        last;
    weight_t     weight;   // see pending_table
  } pass_t;

  // One that does not go to the L1. Its row of data goes beside it.
  typedef enum logic [2:0] {
    SharedLoad, SharedStore, SharedAtomic, SharedSwapValue, SharedNothing
  } shared_op_e;

  typedef struct packed {
    shared_op_e   op;
    atomic_mode_e mode;
    type_e        data_type;
    cookie_t      cookie;
    bank_rows_t   rows;
    bytes_t       written;
  } shared_request_t;

  // ---- The way back ----

  // What an instruction's results need to know of it.
  typedef struct packed {
    ticket_t  ticket;
    type_e    data_type;
    fault_e   fault;
    logic     calls_host;  // before it retires,
    service_e service;     // for this
  } pending_t;

  // Some or all of a result. Its rows go beside it.
  typedef struct packed {
    pending_t              pending;
    logic                  last;
    lanes_t [MaxWords-1:0] written;  // for each register
  } result_part_t;
endpackage
