// Says whether fewer than Needed of a set of entries are free. Combinational.
// It needs no count: it fills the lowest free entry Needed - 1 times, and sees if any is left.
module room_check #(
  parameter int Entries = 8,
  parameter int Needed  = 2
) (
  input  logic [Entries-1:0] busy_i,
  output logic               full_o
);
  for (genvar n = 0; n < Needed; n++) begin : g_fill
    logic [Entries-1:0] filled;

    if (n == 0) begin : g_none
      assign filled = busy_i;
    end else begin : g_one_more
      logic [Entries-1:0] lowest_free;

      wg_priority_select #(.Width(Entries)) u_select (
        .request_i(~g_fill[n-1].filled), .grant_o(lowest_free)
      );

      assign filled = g_fill[n-1].filled | lowest_free;
    end
  end

  assign full_o = &g_fill[Needed-1].filled;
endmodule
