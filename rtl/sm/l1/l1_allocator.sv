// Hands out the entries of a table from First to Last, the lowest free one first.
module l1_allocator
  import l1_pkg::*;
#(
  parameter int First = 0,
  parameter int Last  = 63
) (
  input  logic   clk_i, rst_ni,
  output logic   any_free_o,
  output entry_t free_o,
  input  logic   take_i,
  input  logic   release_i,
  input  entry_t released_i
);
  localparam int Count     = Last > First ? Last - First + 1 : 1;  // if none, l1_cache says so
  localparam int IndexBits = Count > 1 ? $clog2(Count) : 1;

  logic [Count-1:0]     free_q, lowest;
  logic [IndexBits-1:0] taken, released;

  wg_priority_select #(.Width(Count)) u_select (.request_i(free_q), .grant_o(lowest));
  wg_encoder #(.Width(Count)) u_encoder (.one_hot_i(lowest), .index_o(taken));

  assign any_free_o = free_q != '0;
  assign free_o     = entry_t'(First) + entry_t'(taken);
  assign released   = IndexBits'(released_i - entry_t'(First));

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      free_q <= '1;
    end else begin
      if (take_i)    free_q[taken]    <= 1'b0;
      if (release_i) free_q[released] <= 1'b1;
    end

`ifndef SYNTHESIS
  only_a_free_entry_is_taken: assert property (@(posedge clk_i) disable iff (!rst_ni)
    take_i |-> any_free_o);
  only_a_taken_entry_is_released: assert property (@(posedge clk_i) disable iff (!rst_ni)
    release_i |-> !free_q[released]);
`endif
endmodule
