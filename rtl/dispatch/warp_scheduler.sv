// One warp scheduler: it holds the next instruction of each of its warps, and issues from at most
// one warp a clock.
//
// Offers and releases are taken at an edge. All of the following happens in the clock after it:
//   Propose  the policy chooses among the warps with no hazard and a free port
//   Retry    if the arbiter refuses that, the policy chooses again, for the ports that are left
//   Pair     with an IssueWidth of 2, the warp's second instruction joins the first if it can
module warp_scheduler #(
  parameter  int Slots        = 24,
  parameter  int Registers    = 64,
  parameter  int Ports        = 4,
  parameter  int IssueWidth   = 1,
  localparam int OfferLanes   = dispatch_pkg::OfferLanes,
  localparam int Offered      = OfferLanes * IssueWidth,  // instructions
  localparam int ReleaseLanes = IssueWidth + 1
) (
  input  logic                       clk_i, rst_ni,
  input  logic                       round_robin_i,

  // This scheduler's share of the ports of dispatch_unit with these names
  input  logic [OfferLanes-1:0]      offer_valid_i, offer_new_i,
  input  logic [OfferLanes*8-1:0]    offer_slot_i,
  input  logic [Offered*64-1:0]      offer_footprint_i,
  input  logic [Offered*17-1:0]      offer_demand_i,
  input  logic [ReleaseLanes-1:0]    release_valid_i,
  input  logic [ReleaseLanes*8-1:0]  release_slot_i,
  input  logic [ReleaseLanes*20-1:0] release_writes_i,

  input  dispatch_pkg::ports_t       free_ports_i,          // neither busy nor stalled
  output dispatch_pkg::ports_t       proposal_port_o,       // one port, or none
  output logic                       proposal_exclusive_o,
  input  logic                       granted_i,
  input  dispatch_pkg::ports_t       spare_ports_i,         // open to a retry or a pair, if free

  // What issues in this clock, in program order
  output dispatch_pkg::slot_t        issue_slot_o,
  output logic [IssueWidth-1:0]      issue_valid_o,
  output logic [IssueWidth*8-1:0]    issue_port_o,          // for each, one port or none
  output logic [IssueWidth*8-1:0]    issue_hold_o,
  output logic                       issue_exclusive_o
);
  // ---- The instructions on offer ----
  localparam int Depth = 2 ** $clog2(Slots);

  logic [16:0] demand_q[Depth*IssueWidth];  // a demand_t each

  // Their first instructions again, as sets of warps, so that all warps are tested at once.
  (* mem2reg *) logic [Slots-1:0] can_use_q[Ports];  // the instruction can use port p
  logic [Slots-1:0]               exclusive_q;

  // Such a set after this edge: a warp that makes an offer is in it if that bit of its demand is.
  function automatic logic [Slots-1:0] with_offers(input logic [Slots-1:0] warps, input int at);
    logic [Slots-1:0] warp;
    with_offers = warps;
    for (int lane = 0; lane < OfferLanes; lane++) begin
      warp = Slots'(offer_valid_i[lane]) << offer_slot_i[8*lane +: 8];
      with_offers &= ~warp;
      with_offers |= warp & {Slots{offer_demand_i[17*IssueWidth*lane + at]}};
    end
  endfunction

  always_ff @(posedge clk_i) if (|offer_valid_i) begin
    for (int lane = 0; lane < OfferLanes; lane++) begin
      if (offer_valid_i[lane]) begin
        for (int i = 0; i < IssueWidth; i++) begin
          demand_q[IssueWidth*offer_slot_i[8*lane +: 8] + i] <=
              offer_demand_i[17*(IssueWidth*lane + i) +: 17];
        end
      end
    end
    for (int p = 0; p < Ports; p++) can_use_q[p] <= with_offers(can_use_q[p], p);
    exclusive_q <= with_offers(exclusive_q, dispatch_pkg::ExclusiveAt);
  end

  function automatic logic [Slots-1:0] can_use(input dispatch_pkg::ports_t ports);
    can_use = '0;
    for (int p = 0; p < Ports; p++) can_use |= can_use_q[p] & {Slots{ports[p]}};
  endfunction

  logic [Slots-1:0] ready, pairable, eligible, choice, retry_eligible, retry_choice;

  scoreboard #(.Slots(Slots), .Registers(Registers), .IssueWidth(IssueWidth)) u_scoreboard (
    .clk_i, .rst_ni,
    .offer_valid_i, .offer_slot_i, .offer_footprint_i,
    .release_valid_i, .release_slot_i, .release_writes_i,
    .issue_valid_i(issue_valid_o),
    .issue_slot_i (issue_slot_o),
    .ready_o      (ready),
    .pairable_o   (pairable)
  );

  warp_policy #(.Slots(Slots)) u_policy (
    .clk_i, .rst_ni, .round_robin_i,
    .launch_valid_i  (offer_new_i),
    .launch_slot_i   (offer_slot_i),
    .eligible_i      (eligible),
    .choice_o        (choice),
    .retry_eligible_i(retry_eligible),
    .retry_choice_o  (retry_choice),
    .issue_valid_i   (issue_valid_o[0]),
    .issue_slot_i    (issue_slot_o)
  );

  // ---- Propose ----
  dispatch_pkg::slot_t   proposal_slot;
  dispatch_pkg::demand_t proposal;

  always_comb begin
    eligible = '0;
    if (|ready) eligible = ready & can_use(free_ports_i);
  end

  always_comb begin
    proposal_slot = '0;
    proposal      = '0;
    if (|choice) begin
      proposal_slot = dispatch_pkg::index_of(64'(choice));
      proposal      = demand_q[IssueWidth*proposal_slot];
    end
  end

  assign proposal_port_o      = dispatch_pkg::lowest_port(proposal.ports & free_ports_i);
  assign proposal_exclusive_o = proposal.exclusive;

  // ---- Retry ----
  dispatch_pkg::ports_t  open_ports, first_port;
  dispatch_pkg::demand_t first;

  // A refused exclusive instruction keeps its port free, or it could miss its turn every time.
  assign open_ports = free_ports_i & spare_ports_i & ~proposal_port_o;

  always_comb begin
    retry_eligible = '0;
    if (|choice && !granted_i) retry_eligible = ready & ~exclusive_q & can_use(open_ports);
  end

  always_comb begin
    issue_slot_o = proposal_slot;
    first        = proposal;
    first_port   = granted_i ? proposal_port_o : '0;
    if (|retry_choice) begin
      issue_slot_o = dispatch_pkg::index_of(64'(retry_choice));
      first        = demand_q[IssueWidth*issue_slot_o];
      first_port   = dispatch_pkg::lowest_port(first.ports & open_ports);
    end
  end

  // ---- Pair ----
  dispatch_pkg::ports_t  second_port;
  dispatch_pkg::demand_t second;

  always_comb begin
    second      = demand_q[IssueWidth*issue_slot_o + IssueWidth - 1];
    second_port = '0;
    if (|first_port && pairable[32'(issue_slot_o)] && !second.exclusive) begin
      second_port = dispatch_pkg::lowest_port(second.ports & open_ports & ~first_port);
    end
  end

  assign issue_valid_o     = IssueWidth'({|second_port, |first_port});
  assign issue_port_o      = (IssueWidth*8)'({second_port, first_port});
  assign issue_hold_o      = (IssueWidth*8)'({second.hold, first.hold});
  assign issue_exclusive_o = |first_port && first.exclusive;
endmodule
