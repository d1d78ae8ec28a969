// Catches the instructions that issue while the operand collectors are full, since dispatch takes
// two clocks to stop. Latency 0 while it is empty.
module issue_skid_buffer
  import sm_pkg::*;
(
  input  logic    clk_i, rst_ni,
  input  logic    in_valid_i,  // always taken
  input  issued_t in_i,
  output logic    stall_o,     // to dispatch
  output logic    out_valid_o,
  input  logic    out_ready_i,
  output issued_t out_o
);
  localparam int OnTheirWay = 2;               // arrive in the clock of a stall, and in the next
  localparam int StallAt    = OnTheirWay + 1;  // and so many tide over the restart
  localparam int Depth      = StallAt + OnTheirWay;

  logic                         has_room, waiting;
  issued_t                      oldest;
  logic [$clog2(Depth + 1)-1:0] count;

  wg_fifo #(.Depth(Depth), .Width($bits(issued_t))) u_queue (
    .clk_i, .rst_ni, .in_i, .out_ready_i,
    .in_valid_i (in_valid_i && (waiting || !out_ready_i)), .in_ready_o(has_room),
    .out_valid_o(waiting), .out_o(oldest), .count_o(count)
  );

  assign stall_o     = int'(count) >= StallAt;
  assign out_valid_o = waiting || in_valid_i;
  assign out_o       = waiting ? oldest : in_i;

  wg_channel_checks #(.Width($bits(issued_t))) u_checks (
    .clk_i, .rst_ni, .valid_i(out_valid_o), .ready_i(out_ready_i), .payload_i(out_o)
  );

`ifndef SYNTHESIS
  dispatch_stops_in_time: assert property (@(posedge clk_i) disable iff (!rst_ni)
    in_valid_i |-> has_room);
`else
  logic unused_room;
  assign unused_room = has_room;
`endif
endmodule
