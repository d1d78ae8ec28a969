// What the modules of the operand stage say to each other.
package operand_pkg;
  import unit_pkg::*;
  import sm_pkg::*;

  localparam int MaxBanks   = 16;
  localparam int Operands   = 3;                    // a, b and c
  localparam int PairWords  = 2;
  localparam int QuadWords  = 4;
  localparam int Words      = Operands * PairWords;  // of a collector: a's low one first
  localparam int Predicates = int'(decode_pkg::TruePredicate);  // P0 to P6: PT is not stored

  typedef logic [$clog2(MaxBanks)-1:0]       bank_t;
  typedef logic [Words-1:0]                  words_t;  // a set of a collector's words
  typedef logic [$clog2(Predicates + 1)-1:0] predicate_index_t;

  // A register, and the bank that bank_map gives it.
  typedef struct packed {
    bank_t     bank;
    register_t index;
  } address_t;

  // What a collector keeps of an instruction.
  typedef struct packed {
    operation_t             operation;  // but for its guarded lanes and `p`, which come later
    origin_e [Operands-1:0] origins;
    dword_t                 constant;
  } collected_t;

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
endpackage
