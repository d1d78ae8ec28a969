// What a scheduler knows of each warp's first instruction, in registers, as sets of warps: whether
// there is one, whether it has a hazard, and which ports it can use. So the choice starts from
// flip-flops, and tests all warps at once.
//
// A warp's bits change only when it is woken, or gets a new first instruction. The ports that the
// ready warps ask for are registered too, for the arbiter.
module ready_vector
  import dispatch_pkg::*;
#(
  parameter  int Slots    = 24,
  parameter  int Ports    = 4,
  parameter  int Releases = 1,
  localparam int SlotBits = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                              clk_i, rst_ni,

  // A release has changed the hazards of a warp's first instruction
  input  logic [Releases-1:0]               wake_valid_i,
  input  logic [Releases-1:0][SlotBits-1:0] wake_slot_i,
  input  hazard_t [Releases-1:0]            wake_hazard_i,

  // An instruction enters an empty buffer
  input  logic [Slots-1:0]                  arrived_i,
  input  demand_t                           arrival_i,
  input  hazard_t                           arrival_hazard_i,

  // A warp issues, and another instruction may move up
  input  logic [Slots-1:0]                  issued_i,
  input  logic                              promotion_i,
  input  demand_t                           promoted_i,
  input  hazard_t                           promoted_hazard_i,

  output logic [Slots-1:0]                  present_o,         // the warp has an instruction
  output logic [Slots-1:0]                  ready_o,           // and that has no hazard
  output logic [Slots-1:0]                  on_load_o,         // or waits for a load
  output logic [Slots-1:0]                  exclusive_o,       // it is an exclusive one
  output logic [Slots-1:0]                  can_use_o[Ports],  // it is not, and can use this port
  output logic [Ports-1:0]                  request_o          // the ports that ready warps can use
);
  logic [Slots-1:0] promoted, staying;
  logic             renewal, change;  // clock enables: of the ports' bits, and of the hazards'

  assign promoted = promotion_i ? issued_i : '0;
  assign staying  = present_o & ~issued_i;
  assign renewal  = arrived_i != '0 || issued_i != '0;
  assign change   = renewal || wake_valid_i != '0;

  // One bit of each warp's first instruction, given that bit of the two new ones.
  function automatic logic [Slots-1:0] renew(logic [Slots-1:0] bits, logic of_arrived, of_promoted);
    return bits & staying | (of_arrived ? arrived_i : '0) | (of_promoted ? promoted : '0);
  endfunction

  // ---- Ports ----
  logic [Ports-1:0] arrival_ports, promoted_ports;
  logic [Slots-1:0] exclusive_d, can_use_d[Ports];

  assign arrival_ports  = arrival_i.exclusive ? '0 : Ports'(arrival_i.ports);
  assign promoted_ports = promoted_i.exclusive ? '0 : Ports'(promoted_i.ports);
  assign exclusive_d    = renew(exclusive_o, arrival_i.exclusive, promoted_i.exclusive);

  always_comb
    for (int p = 0; p < Ports; p++) begin
      can_use_d[p] = renew(can_use_o[p], arrival_ports[p], promoted_ports[p]);
    end

  always_ff @(posedge clk_i)
    if (renewal) begin
      exclusive_o <= exclusive_d;
      can_use_o   <= can_use_d;
    end

  // ---- Hazards. A wake-up can only take them away. ----
  logic [Slots-1:0] unblocked, loaded, still_ready, present_d, ready_d, on_load_d;
  logic [Ports-1:0] still_requested, request_d;

  always_comb begin
    unblocked = '0;
    loaded    = '0;
    for (int r = 0; r < Releases; r++) begin
      if (wake_valid_i[r]) begin
        if (!wake_hazard_i[r].blocked) unblocked[wake_slot_i[r]] = 1'b1;
        if (!wake_hazard_i[r].on_load) loaded[wake_slot_i[r]]    = 1'b1;
      end
    end
  end

  assign present_d   = staying | arrived_i | promoted;
  assign still_ready = (ready_o | unblocked) & staying;
  assign ready_d     = renew(still_ready, !arrival_hazard_i.blocked, !promoted_hazard_i.blocked);
  assign on_load_d   = renew(on_load_o & ~loaded, arrival_hazard_i.on_load,
                             promoted_hazard_i.on_load);

  // The new instructions are known late in the clock, so their ports are added last.
  for (genvar p = 0; p < Ports; p++) begin : g_request
    assign still_requested[p] = (still_ready & can_use_o[p]) != '0;
  end

  assign request_d = still_requested |
                     (arrived_i != '0 && !arrival_hazard_i.blocked ? arrival_ports : '0) |
                     (promotion_i && !promoted_hazard_i.blocked ? promoted_ports : '0);

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      present_o <= '0;
      ready_o   <= '0;
      on_load_o <= '0;
      request_o <= '0;
    end else if (change) begin
      present_o <= present_d;
      ready_o   <= ready_d;
      on_load_o <= on_load_d;
      request_o <= request_d;
    end

  logic unused_holds;
  assign unused_holds = ^{arrival_i.hold, promoted_i.hold};

`ifndef SYNTHESIS
  a_ready_warp_has_an_instruction: assert property (@(posedge clk_i) disable iff (!rst_ni)
    change |-> (ready_o & ~present_o) == '0);
  a_ready_warp_waits_for_no_load: assert property (@(posedge clk_i) disable iff (!rst_ni)
    change |-> (ready_o & on_load_o) == '0);
  a_warp_stays_ready_until_it_issues: assert property (@(posedge clk_i) disable iff (!rst_ni)
    change |-> (ready_o & ~issued_i & ~ready_d) == '0);
`endif
endmodule
