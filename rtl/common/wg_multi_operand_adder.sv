// Adds two or more terms, modulo 2^Width. Any but the first may be subtracted. Combinational.
//
//     term 0 --+-----+  sum  +-----+       +----------+
//     term 1 --| 3:2 |-------| 3:2 |- ... -| wg_adder |-- sum_o
//     term 2 --+-----+ carry |     |       +----------+
//     term 3 ----------------+-----+
//
// Each 3:2 is a carry-save adder: a row of full adders, with no carry between them, that turns
// three numbers into two of the same sum. Only the last adder propagates carries. Give the terms
// that settle late the high indices, since those pass through the fewest rows. The rows form a
// chain, which for 3 to 5 terms is as shallow as a tree, and for 7 is a row deeper.
module wg_multi_operand_adder #(
  parameter int Width = 32,
  parameter int Terms = 3
) (
  input  logic [Width-1:0] terms_i [Terms],
  input  logic [Terms-1:1] subtract_i,
  output logic [Width-1:0] sum_o
);
  // To subtract is to add the inverse and one. Each row's carries move up a place, which leaves
  // room for one such 1, and the last adder's carry in takes that of term 1.
  for (genvar i = 1; i < Terms; i++) begin : g_row
    logic [Width-1:0] term, sum, carry;

    assign term = subtract_i[i] ? ~terms_i[i] : terms_i[i];

    if (i == 1) begin : g_first_pair
      assign sum   = terms_i[0];
      assign carry = term;
    end else begin : g_full_adders
      logic [Width-1:0] x, y, majority;

      assign x        = g_row[i-1].sum;
      assign y        = g_row[i-1].carry;
      assign majority = (x & y) | (term & (x | y));
      assign sum      = x ^ y ^ term;
      assign carry    = Width'({majority, subtract_i[i]});
    end
  end

  logic unused_carry;

  wg_adder #(.Width(Width)) u_adder (
    .a_i(g_row[Terms-1].sum), .b_i(g_row[Terms-1].carry), .carry_i(subtract_i[1]),
    .sum_o, .carry_o(unused_carry)
  );
endmodule
