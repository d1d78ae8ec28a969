// Compares two words by subtracting them, for ISETP, IMIN and IMAX. Combinational.
module int32_comparator
  import unit_pkg::*;
  import compare_pkg::*;
(
  input  logic                         signed_i,
  input  word_t                        a_i, b_i,
  input  logic [$bits(relation_e)-1:0] true_if_i,  // a set of relations
  output logic                         less_o,
  output logic                         equal_o,
  output logic                         holds_o     // a and b stand in one of those
);
  word_t difference;
  logic  no_borrow, opposite_signs;

  wg_adder #(.Width(WordBits)) u_subtractor (
    .a_i, .b_i(~b_i), .carry_i(1'b1), .sum_o(difference), .carry_o(no_borrow)
  );

  // The borrow orders unsigned words. A negative word looks greater to it than any positive one.
  assign opposite_signs = signed_i && a_i[WordBits-1] != b_i[WordBits-1];
  assign less_o         = opposite_signs ? no_borrow : !no_borrow;
  assign equal_o        = difference == '0;

  relation_e relation;

  assign relation = equal_o ? Equal : less_o ? Less : Greater;
  assign holds_o  = (relation & true_if_i) != '0;
endmodule
