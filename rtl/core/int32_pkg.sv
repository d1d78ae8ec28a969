// The types of the INT32 unit. int32_lane draws the circuit that they steer.
package int32_pkg;
  import isa_pkg::*;
  import unit_pkg::*;

  localparam int Sign      = WordBits - 1;
  localparam int ByteBits  = $bits(byte);
  localparam int IndexBits = $clog2(WordBits);

  typedef logic [IndexBits-1:0] bit_index_t;  // 0 to 31
  typedef logic [IndexBits:0]   bit_count_t;  // 0 to 32

  // A shift, or a field's end, beyond the word does the same as one of 32.
  function automatic bit_count_t clamp_count(word_t count);
    return count[Sign:IndexBits] != '0 ? bit_count_t'(WordBits) : {1'b0, bit_index_t'(count)};
  endfunction

  // The low half of operand b in BFE and BFI.
  typedef struct packed {
    logic [ByteBits-1:0] length;
    logic [ByteBits-1:0] position;  // of the field's lowest bit
  } bit_field_t;

  // ---- The logic unit ----

  // A function of two bits, as its truth table, indexed by {a, b}. The table of any expression is
  // that expression of the tables A and B, as with the immediate of PTX's lop3.
  typedef logic [1:0][1:0] truth_table_t;

  localparam truth_table_t TableA = 4'b1100;
  localparam truth_table_t TableB = 4'b1010;

  // What chooses between two such functions, and is the outcome of ISETP and PSETP.
  typedef enum logic [2:0] {
    Never, IfPredicate, IfComparison, IfNegative,
    IfPredicateA, IfNotPredicateA  // PSETP's first source, which is bit 0 of a
  } condition_e;

  // ---- The shifter ----

  typedef enum logic [2:0] {
    WordLeft, WordRight,  // a, by up to 32
    PairLeft, PairRight,  // b:a, by up to 32
    LongLeft, LongRight   // b:a, by up to 64
  } shift_e;

  typedef enum logic [2:0] {
    CountB, CountC, CountCWrapped,
    CountScale,    // that of ISCADD, which is a modifier
    CountPosition  // that of the field
  } count_e;

  typedef enum logic [1:0] {NoField, Extract, Insert} field_op_e;

  // ---- S1 leaves two words and a bit: x, y and p. Where does each come from? ----

  typedef enum logic [2:0] {
    XLogic, XProduct, XShifted, XPermuted, XReversed, XPopcount, XLeadingOne
  } x_source_e;

  typedef enum logic [1:0] {YZero, YOperandB, YInvertedB, YOperandC} y_source_e;

  typedef enum logic [2:0] {
    PZero, POne, PInput, PCondition,
    PCombined  // the condition and the input, as the instruction combines them
  } p_source_e;

  // What int32_decoder makes of an instruction.
  typedef struct packed {
    x_source_e    x;
    y_source_e    y;
    p_source_e    p;
    logic         wide;       // x and y have high words
    condition_e   condition;
    compare_e     compare;
    logic         chain;      // ISETP.EX
    truth_table_t if_false;   // the logic unit's function, by the condition
    truth_table_t if_true;
    shift_e       shift;
    count_e       count;
    field_op_e    field;
  } decoded_t;

  // What S2 does with x, y and p.
  typedef enum logic [1:0] {
    Pass,          // nothing: x and p are the results
    Add,           // x + y + p
    AddSaturated,  // the same, clamped to the signed range
    AddWide        // the same, in 64 bits
  } finish_e;

endpackage
