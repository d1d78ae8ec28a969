// Holds the request that is being looked up, and the one behind it, so that `line_ready_o` comes
// from a register. Latency 1. It has the tags read in the clock before a request is the oldest.
// A flush starts at set 0, and goes through them all.
module l1_input_queue
  import sm_pkg::*;
#(
  parameter int SetBits = 6
) (
  input  logic               clk_i, rst_ni,
  input  logic [SetBits-1:0] last_set_i,

  input  logic               line_valid_i,
  output logic               line_ready_o,
  input  line_request_t      line_i,
  input  row_t               line_data_i,

  output logic               oldest_valid_o,
  output line_request_t      oldest_o,
  output row_t               oldest_data_o,
  input  logic               done_i,      // with the oldest
  input  logic               next_set_i,  // for the oldest

  output logic               read_o,
  output logic [SetBits-1:0] read_set_o,
  input  logic [SetBits-1:0] set_i        // that was read last
);
  logic               accept, has_second;
  logic [SetBits-1:0] hashed, newest_set_d, newest_set_q;
  logic [1:0]         unused_count;

  wg_fifo #(.Depth(2), .Width($bits(line_request_t) + $bits(row_t))) u_queue (
    .clk_i, .rst_ni,
    .in_valid_i (line_valid_i), .in_ready_o(line_ready_o), .in_i({line_i, line_data_i}),
    .out_valid_o(oldest_valid_o), .out_ready_i(done_i), .out_o({oldest_o, oldest_data_o}),
    .count_o    (unused_count)
  );

  l1_set_index #(.SetBits(SetBits)) u_index (.line_i(line_i.line), .last_set_i, .set_o(hashed));

  assign accept       = line_valid_i && line_ready_o;
  assign has_second   = !line_ready_o;
  assign newest_set_d = line_i.op == LineFlushLocal ? '0 : hashed;

  always_ff @(posedge clk_i) if (accept) newest_set_q <= newest_set_d;

  assign read_o     = next_set_i || ((done_i || !oldest_valid_o) && (has_second || accept));
  assign read_set_o = next_set_i ? set_i + 1'b1 : has_second ? newest_set_q : newest_set_d;
endmodule
