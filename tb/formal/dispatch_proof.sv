// What the dispatch unit guarantees in every clock of every run, whatever is offered or released.
//
// The solver drives the inputs. A warp_monitor for each warp holds it to the rules of hazards and of
// waiting, and this module holds all of them to the rules of ports. The unit is small, so that the
// proof is quick, but has each kind of contest: two schedulers, a private port and a shared one.
module dispatch_proof #(
  parameter  int IssueWidth   = 1,
  parameter  int Slots        = 2,  // warps of each scheduler; this and Registers are powers of two
  parameter  int Registers    = 8,
  parameter  int Ports        = 3,  // the last is shared
  parameter  int LongestHold  = 3,
  parameter  int LongestWait  = 0,  // if not 0, the bound in clocks that round-robin is held to
  localparam int Schedulers   = 2,
  localparam int Offers       = Schedulers * dispatch_pkg::OfferLanes,
  localparam int ReleaseLanes = IssueWidth + 1,
  localparam int Releases     = Schedulers * ReleaseLanes,
  localparam int Issues       = Schedulers * IssueWidth
) (
  input logic                            clk_i,
  input logic                            policy_i,
  input logic [Ports-1:0]                stalled_i,
  input logic [Offers-1:0]               offer_valid_i, offer_new_i,
  input logic [Offers*8-1:0]             offer_slot_i,
  input logic [Offers*IssueWidth*64-1:0] offer_bits_i,
  input logic [Releases-1:0]             release_valid_i,
  input logic [Releases*8-1:0]           release_slot_i,
  input logic [Releases*64-1:0]          release_bits_i
);
  localparam int SharedPorts = 2 ** (Ports - 1);

  // A wait is bounded only under round-robin and with no stalls. That proof is the hardest, so its
  // hazards are on one predicate alone: to the arbiters, one hazard is as good as another.
  localparam bit Waiting = LongestWait != 0;

  // ---- Legal inputs. The first clock is the reset, and chooses the policy. ----

  logic             rst_n = 1'b0;
  logic             round_robin, round_robin_q;
  logic [Ports-1:0] stalled, stalled_q;

  assign round_robin = Waiting || (rst_n ? round_robin_q : policy_i);
  assign stalled     = Waiting ? '0 : stalled_i;
  always_ff @(posedge clk_i) {rst_n, round_robin_q, stalled_q} <= {1'b1, round_robin, stalled};

  logic [Offers*8-1:0]             offer_slot;
  logic [Offers*IssueWidth*64-1:0] offer_footprint;
  logic [Offers*IssueWidth*17-1:0] offer_demand;
  logic [Releases*8-1:0]           release_slot;
  logic [Releases*20-1:0]          release_writes;

  assign offer_slot   = offer_slot_i & {Offers{8'(Slots - 1)}};
  assign release_slot = release_slot_i & {Releases{8'(Slots - 1)}};

  for (genvar i = 0; i < Offers * IssueWidth; i++) begin : g_offer
    legal_instruction #(
      .Registers(Registers), .Ports(Ports), .LongestHold(LongestHold), .OnePredicate(Waiting)
    ) u_legal (
      .free_i     (offer_bits_i[64*i +: 64]),
      .footprint_o(offer_footprint[64*i +: 64]),
      .demand_o   (offer_demand[17*i +: 17])
    );
  end

  for (genvar i = 0; i < Releases; i++) begin : g_release
    dispatch_pkg::footprint_t footprint;
    legal_instruction #(.Registers(Registers), .OnePredicate(Waiting)) u_legal (
      .free_i(release_bits_i[64*i +: 64]), .footprint_o(footprint), .demand_o()
    );
    assign release_writes[20*i +: 20] = footprint[dispatch_pkg::WritesAt +: 20];
  end

  // ---- The unit ----

  logic [Issues-1:0]       issue_valid;
  logic [Schedulers*8-1:0] issue_slot;
  logic [Issues*8-1:0]     issue_port;
  logic                    idle;

  dispatch_unit #(
    .Schedulers(Schedulers), .Warps(Schedulers * Slots), .Registers(Registers), .Ports(Ports),
    .SharedPorts(SharedPorts), .IssueWidth(IssueWidth)
  ) u_dispatch (
    .clk_i, .offer_valid_i, .release_valid_i,
    .rst_ni           (rst_n),
    .round_robin_i    (round_robin),
    .stalled_ports_i  (stalled),
    .offer_new_i      (offer_new_i & offer_valid_i),
    .offer_slot_i     (offer_slot),
    .offer_footprint_i(offer_footprint),
    .offer_demand_i   (offer_demand),
    .release_slot_i   (release_slot),
    .release_writes_i (release_writes),
    .issue_valid_o    (issue_valid),
    .issue_slot_o     (issue_slot),
    .issue_port_o     (issue_port),
    .idle_o           (idle)
  );

  // ---- The warps, and from them what each instruction that issues has demanded ----

  localparam int Demands = IssueWidth * 17, Footprints = IssueWidth * 64;

  logic [Issues*17-1:0] demanded;

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    logic [Slots*Demands-1:0] demands;

    for (genvar slot = 0; slot < Slots; slot++) begin : g_warp
      warp_monitor #(
        .Slot(slot), .Registers(Registers), .IssueWidth(IssueWidth), .LongestWait(LongestWait)
      ) u_monitor (
        .clk_i,
        .rst_ni           (rst_n),
        .offer_valid_i    (offer_valid_i[2*s +: 2]),
        .offer_slot_i     (offer_slot[16*s +: 16]),
        .offer_footprint_i(offer_footprint[2*Footprints*s +: 2*Footprints]),
        .offer_demand_i   (offer_demand[2*Demands*s +: 2*Demands]),
        .release_valid_i  (release_valid_i[ReleaseLanes*s +: ReleaseLanes]),
        .release_slot_i   (release_slot[8*ReleaseLanes*s +: 8*ReleaseLanes]),
        .release_writes_i (release_writes[20*ReleaseLanes*s +: 20*ReleaseLanes]),
        .issue_valid_i    (issue_valid[IssueWidth*s +: IssueWidth]),
        .issue_slot_i     (issue_slot[8*s +: 8]),
        .demands_o        (demands[Demands*slot +: Demands])
      );
    end

    assign demanded[Demands*s +: Demands] = demands[Demands*issue_slot[8*s +: 8] +: Demands];
  end

  // ---- The ports: port p, as scheduler s sees it, is number Ports * s + p ----

  logic [Schedulers*Ports*2-1:0] held_q, held;  // clocks for which each is still held
  logic [Issues-1:0]             exclusive;
  logic                          double_booked, misdirected;

  always_comb begin : book_ports
    logic [Schedulers*Ports-1:0] taken;
    dispatch_pkg::ports_t        allowed, port;
    logic [7:0]                  hold;

    for (int n = 0; n < Schedulers * Ports; n++) begin
      taken[n]       = held_q[2*n +: 2] != '0;
      held[2*n +: 2] = held_q[2*n +: 2] - 2'(taken[n]);
    end
    {double_booked, misdirected} = '0;
    for (int i = 0; i < Issues; i++) begin
      {exclusive[i], hold, allowed} = demanded[17*i +: 17];
      port = issue_port[8*i +: 8];
      misdirected |= issue_valid[i] && (!$onehot(port) || (port & allowed) == '0 ||
                                        issue_slot[8 * (i / IssueWidth) +: 8] >= 8'(Slots));
      for (int s = 0; s < Schedulers; s++) begin
        for (int p = 0; p < Ports; p++) begin
          if (port[p] && (s == i / IssueWidth || SharedPorts[p] || exclusive[i])) begin
            double_booked |= taken[Ports*s + p] || stalled_q[p];
            taken[Ports*s + p]         = 1'b1;
            held[2*(Ports*s + p) +: 2] = 2'(hold - 8'd1);
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) held_q <= rst_n ? held : '0;

  always_comb if (rst_n) begin
    takes_a_port_that_it_can_use: assert (!misdirected);
    never_double_books_a_port:    assert (!double_booked);
    fp64_issues_alone:            assert ((issue_valid & exclusive) == '0 || $onehot(issue_valid));
    idle_means_idle:              assert (idle == (issue_valid == '0 && held_q == '0));

    fp64_issues:               cover ((issue_valid & exclusive) != '0);
    both_schedulers_issue:     cover (issue_valid[0] && issue_valid[IssueWidth]);
    issues_beside_a_held_port: cover (issue_valid != '0 && held_q != '0);
  end
endmodule
