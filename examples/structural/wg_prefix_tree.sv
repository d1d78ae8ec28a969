// The carry network of a parallel-prefix adder, after Kogge and Stone. Combinational.
//
// A group of bits generates a carry if one leaves it whatever comes in, and propagates one if what
// comes in leaves it. Two groups side by side make one:
//
//     generates  = upper generates | (upper propagates & lower generates)
//     propagates =                    upper propagates & lower propagates
//
// Each level joins every bit's group to the one just below it, so the groups double in length.
//
//     bit        7   6   5   4   3   2   1   0
//     level 1   7:6 6:5 5:4 4:3 3:2 2:1 1:0  0
//     level 2   7:4 6:3 5:2 4:1 3:0 2:0 1:0  0
//     level 3   7:0 6:0 5:0 4:0 3:0 2:0 1:0  0
module wg_prefix_tree #(
  parameter int Width = 32
) (
  input  logic [Width-1:0] generates_i, propagates_i,  // of each bit by itself
  output logic [Width-1:0] generates_o, propagates_o   // of each bit with all those below it
);
  localparam int Levels = $clog2(Width);

  for (genvar level = 0; level <= Levels; level++) begin : g_level
    logic [Width-1:0] generates, propagates;

    if (level == 0) begin : g_bits
      assign generates  = generates_i;
      assign propagates = propagates_i;
    end else begin : g_join
      localparam int Span = 2 ** (level - 1);  // the length of the groups so far

      // Below bit 0 stands an empty group, which changes nothing.
      logic [Width-1:0] lower_generates, lower_propagates;

      assign lower_generates  = {g_level[level-1].generates[Width-Span-1:0], {Span{1'b0}}};
      assign lower_propagates = {g_level[level-1].propagates[Width-Span-1:0], {Span{1'b1}}};

      assign generates  = g_level[level-1].generates |
                          (g_level[level-1].propagates & lower_generates);
      assign propagates = g_level[level-1].propagates & lower_propagates;
    end
  end

  assign generates_o  = g_level[Levels].generates;
  assign propagates_o = g_level[Levels].propagates;
endmodule
