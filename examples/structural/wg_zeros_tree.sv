// A leading-zero detector for 2 ** Levels bits, after Oklobdzija. Combinational.
//
// Each node is this module again, on half of the value. A node hands up whether it has a one, so
// no wide OR is needed, and its count is that of a half with one bit put in front, so no adder is.
//
//     upper half   lower half      has a one   count
//     has a one    anything            1       0, then the upper half's
//     has none     has a one           1       1, then the lower half's
//     has none     has none            0       anything
module wg_zeros_tree #(
  parameter int Levels = 5
) (
  input  logic [2**Levels-1:0] value_i,
  output logic                 has_one_o,
  output logic [Levels-1:0]    count_o     // meaningful only with has_one_o
);
  logic [2**(Levels-1)-1:0] upper, lower;
  logic                     upper_has_one, lower_has_one;

  assign {upper, lower} = value_i;
  assign has_one_o      = upper_has_one || lower_has_one;

  if (Levels == 1) begin : g_leaf
    assign {upper_has_one, lower_has_one} = {upper, lower};
    assign count_o                        = !upper_has_one;
  end else begin : g_node
    logic [Levels-2:0] upper_count, lower_count;

    wg_zeros_tree #(.Levels(Levels - 1)) u_upper (
      .value_i(upper), .has_one_o(upper_has_one), .count_o(upper_count)
    );
    wg_zeros_tree #(.Levels(Levels - 1)) u_lower (
      .value_i(lower), .has_one_o(lower_has_one), .count_o(lower_count)
    );

    assign count_o = {!upper_has_one, upper_has_one ? upper_count : lower_count};
  end
endmodule
