// Any bitwise function of two words. Combinational.
// Each bit is a four-way multiplexer, in which the operands' bits pick an entry of the function's
// truth table. So the circuit that does LOP also moves, inverts, and chooses between a and b.
module int32_logic
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  truth_table_t table_i,
  input  word_t        a_i, b_i,
  output word_t        result_o
);
  // A row of two-way multiplexers, each with its own select.
  function automatic word_t pick(word_t selects, if_one, if_zero);
    return (selects & if_one) | (~selects & if_zero);
  endfunction

  word_t if_a_is_one, if_a_is_zero;

  assign if_a_is_one  = pick(b_i, {WordBits{table_i[1][1]}}, {WordBits{table_i[1][0]}});
  assign if_a_is_zero = pick(b_i, {WordBits{table_i[0][1]}}, {WordBits{table_i[0][0]}});
  assign result_o     = pick(a_i, if_a_is_one, if_a_is_zero);
endmodule
