// POPC: counts a word's ones with a tree of adders. Combinational.
// A node at level N holds the count of 2 ** N neighbouring bits, which takes N + 1 bits to write.
module int32_popcount
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  word_t      value_i,
  output bit_count_t count_o
);
  localparam int Levels = $clog2(WordBits);

  for (genvar level = 0; level <= Levels; level++) begin : g_level
    for (genvar node = 0; node < WordBits / 2 ** level; node++) begin : g_node
      logic [level:0] count;

      if (level == 0) begin : g_leaf
        assign count = value_i[node];
      end else begin : g_adder
        assign count = {1'b0, g_level[level-1].g_node[2*node].count} +
                       {1'b0, g_level[level-1].g_node[2*node+1].count};
      end
    end
  end

  assign count_o = g_level[Levels].g_node[0].count;
endmodule
