// Compares two words by subtracting them, for ISETP, IMIN and IMAX. Combinational.
module int32_comparator
  import isa_pkg::*;
  import unit_pkg::*;
  import compare_pkg::*;
(
  input  compare_e compare_i,  // a bit for each relation that makes it true
  input  logic     signed_i,
  input  logic     chain_i,    // these are the high words of longer numbers
  input  logic     below_i,    // how their low words compared
  input  word_t    a_i, b_i,
  output logic     holds_o
);
  word_t     difference;
  logic      no_borrow, opposite_signs, less;
  relation_e relation;

  wg_adder #(.Width(WordBits)) u_subtractor (
    .a_i, .b_i(~b_i), .carry_i(1'b1), .sum_o(difference), .carry_o(no_borrow)
  );

  // The borrow gives the unsigned order. With opposite signs, the signed order is its reverse.
  assign opposite_signs = signed_i && a_i[WordBits-1] != b_i[WordBits-1];
  assign less           = opposite_signs ? no_borrow : !no_borrow;
  assign relation       = difference == '0 ? Equal : less ? Less : Greater;
  assign holds_o        = chain_i && relation == Equal ? below_i : (relation & compare_i) != '0;
endmodule
