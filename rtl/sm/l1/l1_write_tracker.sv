// Counts the writes that the L2 has yet to acknowledge, and answers each fence when all the writes
// before it are done.
//
// The writes between two fences are an epoch, whose number goes with them in their ids. Each epoch
// has a counter. A fence closes the open one, so later writes neither wait for it nor delay it.
//
//   oldest                          open
//   [2 writes, fence] [0, fence] [5 writes ...      a ring; fences are answered from the left
module l1_write_tracker
  import sm_pkg::*;
  import l1_pkg::*;
(
  input  logic    clk_i, rst_ni,

  output epoch_t  open_o,
  output logic    write_free_o, fence_free_o,
  input  logic    write_i, fence_i,
  input  cookie_t cookie_i,

  input  logic    acknowledge_i,
  input  epoch_t  acknowledged_i,

  output logic    answer_valid_o,
  input  logic    answer_ready_i,
  output cookie_t answer_o,

  output logic    idle_o
);
  localparam int MaxWrites = 255;  // in flight, of one epoch

  typedef logic [$clog2(MaxWrites + 1)-1:0] count_t;

  // The counters run round. Each has one writer, and their difference is what is in flight.
  count_t [Epochs-1:0] sent_q, done_q;
  epoch_t              oldest_q;
  logic                drained, retire;

  assign write_free_o = sent_q[open_o] - done_q[open_o] != count_t'(MaxWrites);
  assign fence_free_o = open_o + 1'b1 != oldest_q;
  assign drained      = oldest_q != open_o && sent_q[oldest_q] == done_q[oldest_q];
  assign retire       = drained && (!answer_valid_o || answer_ready_i);

  always_ff @(posedge clk_i)
    if (!rst_ni)      sent_q         <= '0;
    else if (write_i) sent_q[open_o] <= sent_q[open_o] + 1'b1;

  always_ff @(posedge clk_i)
    if (!rst_ni)            done_q                 <= '0;
    else if (acknowledge_i) done_q[acknowledged_i] <= done_q[acknowledged_i] + 1'b1;

  wg_ram #(.Depth(Epochs), .Width($bits(cookie_t))) u_fences (
    .clk_i,
    .write_i(fence_i), .write_address_i(open_o), .write_data_i(cookie_i),
    .read_i (retire), .read_address_i(oldest_q), .read_data_o(answer_o)
  );

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {open_o, oldest_q, answer_valid_o} <= '0;
    end else begin
      if (fence_i) open_o   <= open_o + 1'b1;
      if (retire)  oldest_q <= oldest_q + 1'b1;
      answer_valid_o <= drained || (answer_valid_o && !answer_ready_i);
    end

  assign idle_o = !drained && !answer_valid_o;

`ifndef SYNTHESIS
  only_a_write_in_flight_is_acknowledged: assert property (@(posedge clk_i) disable iff (!rst_ni)
    acknowledge_i |-> sent_q[acknowledged_i] != done_q[acknowledged_i]);
  an_epoch_opens_empty: assert property (@(posedge clk_i) disable iff (!rst_ni)
    fence_i |=> sent_q[open_o] == done_q[open_o]);
`endif
endmodule
