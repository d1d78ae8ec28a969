// What the modules of the operand stage say to each other, and which bank holds a register.
package operand_pkg;
  import unit_pkg::*;
  import sm_pkg::*;

  localparam int MaxBanks   = 16;
  localparam int Operands   = 3;                     // a, b and c
  localparam int PairWords  = 2;
  localparam int QuadWords  = 4;
  localparam int Words      = Operands * PairWords;  // of a collector: a's low one first
  localparam int Predicates = int'(decode_pkg::TruePredicate);  // P0 to P6: PT is not stored

  typedef logic [Words-1:0] words_t;  // a set of a collector's words

  // ---- Registers ----

  typedef logic [$clog2(MaxBanks)-1:0] bank_t;

  typedef struct packed {
    bank_t     bank;
    register_t index;
  } register_address_t;

  typedef register_address_t [Words-1:0] addresses_t;

  // The storage is skewed: the bank is the sum of the digits of the register's number in base
  // 2 ** bank_bits, less its carry. With four banks:
  //
  //     bank     0   1   2   3
  //     row 0   R0  R1  R2  R3      Neighbours lie in different banks, as they would by the last
  //     row 1   R7  R4  R5  R6      digit alone. But so do R0, R4 and R8, which may be the same
  //     row 2  R10 R11  R8  R9      register of three warps that run the same code.
  //
  // Any other map will do that gives each register of a row a bank of its own.
  function automatic bank_t bank_of(register_t index, int bank_bits);
    bank_t sum = '0;
    for (int digit = 0; digit < $bits(index); digit++) sum += bank_t'(index >> digit * bank_bits);
    return sum & ~(~bank_t'(0) << bank_bits);
  endfunction

  // ---- Predicates ----

  typedef logic [$clog2(Predicates + 1)-1:0] predicate_index_t;

  // An instruction reads a predicate for each operand, which are the first three, and then these.
  localparam int GuardRead      = Operands;
  localparam int InputRead      = Operands + 1;
  localparam int PredicateReads = Operands + 2;

  typedef decode_pkg::predicate_t [PredicateReads-1:0] predicate_names_t;
  typedef lanes_t [PredicateReads-1:0]                 predicate_values_t;

  typedef struct packed {
    warp_t            warp;
    predicate_index_t index;
    lanes_t           lanes;   // these change,
    lanes_t           values;  // to these
  } predicate_write_t;

  // ---- Instructions ----

  // An instruction, or one half of a TEX, less the registers and predicates that it names.
  typedef struct packed {
    ticket_t                ticket;
    action_t                action;
    logic                   upper, more;
    origin_e [Operands-1:0] origins;
    dword_t                 constant;
  } decoded_t;
endpackage
