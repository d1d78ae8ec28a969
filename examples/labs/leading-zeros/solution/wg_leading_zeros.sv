// Counts the zeros above a value's highest one; Width if there is none. Combinational.
//
// A tree, a level at a time. Each node says whether its field has a one, and how many zeros stand
// above it. Ones below the value fill the tree, and end the count of a value that has none.
module wg_leading_zeros #(
  parameter  int Width     = 32,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     value_i,
  output logic [CountBits-1:0] count_o
);
  localparam int Leaves = 2 ** CountBits;

  for (genvar level = 0; level <= CountBits; level++) begin : g_level
    localparam int Nodes = Leaves >> level;

    logic [Nodes-1:0]     has_one;
    logic [CountBits-1:0] count[Nodes];

    if (level == 0) begin : g_leaves
      assign has_one = {value_i, {Leaves - Width{1'b1}}};
      assign count   = '{default: '0};
    end else begin : g_nodes
      // Each half is this wide, and a count within it is less. So to add the two is to OR them.
      localparam logic [CountBits-1:0] Half = 2 ** (level - 1);

      for (genvar node = 0; node < Nodes; node++) begin : g_node
        assign has_one[node] = |g_level[level-1].has_one[2*node +: 2];
        assign count[node]   = g_level[level-1].has_one[2*node+1]
                                 ? g_level[level-1].count[2*node+1]
                                 : g_level[level-1].count[2*node] | Half;
      end
    end
  end

  assign count_o = g_level[CountBits].count[0];
endmodule
