// The upper bits of u * u, a little low, from a folded and truncated squarer. Combinational.
//
// Folded: u[i] u[j] and u[j] u[i] are the same partial product, so it is formed once, a column to
// the left. Row j then holds u[j] times the bits below it, and u[j] itself:
//
//     u^2 = the sum over j of  u[j] * (u[j-1:0] + 2^(j-1)) * 2^(j+1)
//
// Truncated: the square's term in the quadratic is small, so the columns below the result's last
// place are never built, and the coefficients make up the loss. Seven short rows are left of 17.
module sfu_squarer
  import sfu_pkg::*;
(
  input  offset_t u_i,
  output square_t square_o  // about u^2 / 2^Dropped
);
  localparam int Dropped  = 2 * OffsetBits - SquareBits;  // columns
  localparam int FirstRow = (Dropped + 1) / 2;            // those before it lie wholly in them
  localparam int Rows     = OffsetBits - FirstRow;

  square_t rows [Rows];

  for (genvar j = FirstRow; j < OffsetBits; j++) begin : g_row
    logic [j:0] factor;  // u[j-1:0] + 2^(j-1); adding 1 to one bit takes only an inverter

    assign factor           = {u_i[j-1], !u_i[j-1], u_i[j-2:0]};
    assign rows[j-FirstRow] = u_i[j] ? square_t'(offset_t'(factor) >> (Dropped - (j + 1))) : '0;
  end

  wg_multi_operand_adder #(.Width(SquareBits), .Terms(Rows)) u_adder (
    .terms_i(rows), .subtract_i('0), .sum_o(square_o)
  );
endmodule
