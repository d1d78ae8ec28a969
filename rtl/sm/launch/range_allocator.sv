// Finds the lowest gap for a block in a memory of rows: a register file, or shared memory.
// It takes a clock for each block that is in the way.
//
// The candidate starts at row 0. While it overlaps some resident block's range, it moves to the
// end of that range.
module range_allocator #(
  parameter  int Blocks  = 8,
  parameter  int RowBits = 12,  // enough for the capacity itself
  localparam int BlockBits = Blocks > 1 ? $clog2(Blocks) : 1
) (
  input  logic                 clk_i,
  input  logic [Blocks-1:0]    resident_i,
  input  logic [RowBits-1:0]   capacity_i, size_i,
  input  logic                 restart_i,
  input  logic                 search_i,
  output logic                 found_o,    // the range from base_o is free
  output logic                 failed_o,   // no range is
  output logic [RowBits-1:0]   base_o,
  input  logic                 claim_i,    // block_i takes it
  input  logic [BlockBits-1:0] block_i
);
  logic [RowBits-1:0]   base_q[Blocks], end_q[Blocks];
  logic [RowBits:0]     candidate_end;
  logic [Blocks-1:0]    in_the_way, first;
  logic [BlockBits-1:0] obstacle;

  assign candidate_end = {1'b0, base_o} + {1'b0, size_i};

  always_comb
    for (int b = 0; b < Blocks; b++) begin
      in_the_way[b] = resident_i[b] && {1'b0, base_q[b]} < candidate_end && end_q[b] > base_o;
    end

  wg_priority_select #(.Width(Blocks)) u_first (.request_i(in_the_way), .grant_o(first));
  wg_encoder #(.Width(Blocks)) u_obstacle (.one_hot_i(first), .index_o(obstacle));

  assign failed_o = candidate_end > {1'b0, capacity_i};
  assign found_o  = !failed_o && in_the_way == '0;

  always_ff @(posedge clk_i)
    if (restart_i)                         base_o <= '0;
    else if (search_i && in_the_way != '0) base_o <= end_q[obstacle];

  always_ff @(posedge clk_i)
    if (claim_i) begin
      base_q[block_i] <= base_o;
      end_q[block_i]  <= RowBits'(candidate_end);
    end
endmodule
