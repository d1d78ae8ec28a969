// Counts, for each port, the clocks for which one scheduler's instructions still occupy it.
//
// An instruction that issues in clock t with a hold of h keeps its port busy in clocks t + 1 to
// t + h - 1. With a hold of 1 the port is never seen busy.
module port_timers
  import dispatch_pkg::*;
#(
  parameter int Ports      = 4,
  parameter int IssueWidth = 1
) (
  input  logic                    clk_i, rst_ni,
  input  logic [IssueWidth-1:0]   issue_valid_i,
  input  ports_t [IssueWidth-1:0] port_i,
  input  hold_t [IssueWidth-1:0]  hold_i,
  output logic [Ports-1:0]        busy_o
);
  logic [Ports-1:0]  start, expiring, busy_d;
  hold_t [Ports-1:0] left_d, left_q;  // of a busy port: its clocks, counting the one before this
  logic              running;         // the timers' clock enable

  assign running = issue_valid_i[0] || busy_o != '0;

  always_comb begin
    expiring = '0;
    start    = '0;
    left_d   = left_q;
    for (int p = 0; p < Ports; p++) begin
      if (busy_o[p]) begin
        left_d[p]   = left_q[p] - 1'b1;
        expiring[p] = left_q[p] == hold_t'(2);  // the clock before this, and this
      end
    end
    for (int i = 0; i < IssueWidth; i++) begin
      if (issue_valid_i[i] && hold_i[i] > hold_t'(1)) begin
        start |= Ports'(port_i[i]);
        for (int p = 0; p < Ports; p++) if (port_i[i][p]) left_d[p] = hold_i[i];
      end
    end
  end

  assign busy_d = (busy_o & ~expiring) | start;

  always_ff @(posedge clk_i)
    if (!rst_ni)      busy_o <= '0;
    else if (running) busy_o <= busy_d;

  always_ff @(posedge clk_i) if (running) left_q <= left_d;

`ifndef SYNTHESIS
  a_running_timer_is_not_restarted: assert property (@(posedge clk_i) disable iff (!rst_ni)
    running |-> (start & busy_o) == '0);
`endif
endmodule
