// A Wallace tree: it turns any number of terms into two with the same sum, modulo 2 ** Width.
// Combinational.
//
// One level compresses the terms three at a time, and hands what remains to this module again. So
// the 13 rows of an FP32 multiplier take five levels: 13, 9, 6, 4, 3, 2.
//
//      0  1  2     3  4  5     6
//     [  3:2  ]   [  3:2  ]    |
//       0   1       2   3      4
module wg_compressor_tree #(
  parameter int Width = 48,
  parameter int Terms = 13
) (
  input  logic [Width-1:0] terms_i[Terms],
  output logic [Width-1:0] sum_o, carry_o
);
  if (Terms == 1) begin : g_one
    assign sum_o   = terms_i[0];
    assign carry_o = '0;
  end else if (Terms == 2) begin : g_two
    assign sum_o   = terms_i[0];
    assign carry_o = terms_i[1];
  end else begin : g_level
    localparam int Groups    = Terms / 3;
    localparam int Remaining = Terms - Groups;

    logic [Width-1:0] remaining[Remaining];

    for (genvar group = 0; group < Groups; group++) begin : g_group
      wg_compressor #(.Width(Width)) u_compressor (
        .a_i(terms_i[3*group]), .b_i(terms_i[3*group+1]), .c_i(terms_i[3*group+2]),
        .sum_o(remaining[2*group]), .carry_o(remaining[2*group+1])
      );
    end

    for (genvar term = 3 * Groups; term < Terms; term++) begin : g_spare
      assign remaining[term-Groups] = terms_i[term];
    end

    wg_compressor_tree #(.Width(Width), .Terms(Remaining)) u_rest (
      .terms_i(remaining), .sum_o, .carry_o
    );
  end
endmodule
