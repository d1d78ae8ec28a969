// Forms each lane's address, and gives it a route. Latency 2, one instruction a clock.
//   S1 add:   add the offset to a; meanwhile space_table looks the warp up
//   S2 check: find each lane's space, and check it there
module address_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic       clk_i, rst_ni,

  input  logic       command_valid_i,
  output logic       command_ready_o,
  input  command_t   command_i,
  input  word_t      offset_i,
  input  row_t [1:0] a_i,

  // Of the warp whose command was taken last
  input  bases_t     bases_i,
  input  bounds_t    bounds_i,

  output logic       routed_valid_o,
  input  logic       routed_ready_i,
  output routed_t    routed_o,
  output row_t       low_o, high_o,  // virtual if global or constant; else counted in its space

  output logic       idle_o
);
  localparam size_t MailboxBytes = 32;  // of a thread's local memory, for a SYS

  logic s1_valid_q, s2_ready, s1_loads, s2_loads;

  assign s2_ready        = !routed_valid_o || routed_ready_i;
  assign command_ready_o = !s1_valid_q || s2_ready;
  assign s1_loads        = command_valid_i && command_ready_o;
  assign s2_loads        = s1_valid_q && s2_ready;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {s1_valid_q, routed_valid_o} <= '0;
    end else begin
      if (command_ready_o) s1_valid_q     <= command_valid_i;
      if (s2_ready)        routed_valid_o <= s1_valid_q;
    end

  assign idle_o = !(s1_loads || s2_loads || routed_valid_o && routed_ready_i);

  // ---- S1: add ----
  // Only global and generic addresses have a high word. S2 ignores that of any other.

  command_t s1_command_q;
  row_t     s1_low_d, s1_low_q, s1_high_d, s1_high_q;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_add
    assign {s1_high_d[lane], s1_low_d[lane]} =
        {a_i[1][lane], a_i[0][lane]} + dword_t'(signed'(offset_i));
  end

  always_ff @(posedge clk_i)
    if (s1_loads) begin
      s1_command_q <= command_i;
      s1_low_q     <= s1_low_d;
      s1_high_q    <= s1_high_d;
    end

  // ---- S2: check ----

  routes_t routes;
  fault_e  fault;
  logic    lacks_mailbox;
  routed_t routed_d;
  row_t    high_d;

  address_check u_check (
    .bounds_i,
    .op_i    (s1_command_q.op), .space_i(s1_command_q.space),
    .size_i  (size_of(s1_command_q.data_type)),
    .lanes_i (is_access(s1_command_q.op) ? s1_command_q.ticket.lanes : '0),
    .low_i   (s1_low_q), .high_i(s1_high_q),
    .routes_o(routes), .fault_o(fault)
  );

  assign lacks_mailbox = s1_command_q.op == OpSys && s1_command_q.ticket.lanes != '0 &&
                         bounds_i.local_bytes < MailboxBytes;

  assign routed_d = '{command: s1_command_q, bases: bases_i, routes: routes,
                      fault: lacks_mailbox ? FaultAddress : fault};

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_high
    assign high_d[lane] = routes.to_global[lane]              ? s1_high_q[lane] :
                          s1_command_q.space == SpaceConstant ? GlobalWindow : '0;
  end

  always_ff @(posedge clk_i)
    if (s2_loads) begin
      routed_o <= routed_d;
      low_o    <= s1_low_q;
      high_o   <= high_d;
    end

  wg_channel_checks #(.Width($bits({routed_o, low_o, high_o}))) u_routed_checks (
    .clk_i, .rst_ni,
    .valid_i(routed_valid_o), .ready_i(routed_ready_i), .payload_i({routed_o, low_o, high_o})
  );
endmodule
