// Gives each instruction that asks for a scoreboard entry the lowest one that is free, in program
// order. Combinational.
module entry_allocator #(
  parameter  int Entries    = 8,
  parameter  int IssueWidth = 1,
  localparam int IndexBits  = $clog2(Entries)
) (
  input  logic [Entries-1:0]    busy_i,
  input  logic [IssueWidth-1:0] request_i,
  output logic [Entries-1:0]    grant_o[IssueWidth],  // one entry, or none without a request
  output logic [IndexBits-1:0]  index_o[IssueWidth],  // its number
  output logic [Entries-1:0]    busy_o                // with all of those
);
  for (genvar i = 0; i < IssueWidth; i++) begin : g_instruction
    logic [Entries-1:0] busy_before, lowest_free, grant, busy_after;

    if (i == 0) begin : g_first
      assign busy_before = busy_i;
    end else begin : g_later
      assign busy_before = g_instruction[i-1].busy_after;
    end

    wg_priority_select #(.Width(Entries)) u_select (
      .request_i(~busy_before), .grant_o(lowest_free)
    );

    assign grant      = request_i[i] ? lowest_free : '0;
    assign grant_o[i] = grant;
    assign busy_after = busy_before | grant;

    wg_encoder #(.Width(Entries)) u_encoder (.one_hot_i(grant), .index_o(index_o[i]));
  end

  assign busy_o = g_instruction[IssueWidth-1].busy_after;
endmodule
