// For proofs: a plain record of one warp, kept from the pins of its scheduler alone, and what each
// issue must therefore obey. A set of names has a bit for each register and predicate.
module warp_monitor #(
  parameter  int Slot         = 0,
  parameter  int Registers    = 8,
  parameter  int IssueWidth   = 1,
  parameter  int LongestWait  = 0,  // 0: waiting is not watched
  localparam int ReleaseLanes = IssueWidth + 1
) (
  input  logic                         clk_i, rst_ni,
  input  logic [1:0]                   offer_valid_i,
  input  logic [2*8-1:0]               offer_slot_i,
  input  logic [2*IssueWidth*64-1:0]   offer_footprint_i,
  input  logic [2*IssueWidth*17-1:0]   offer_demand_i,
  input  logic [ReleaseLanes-1:0]      release_valid_i,
  input  logic [ReleaseLanes*8-1:0]    release_slot_i,
  input  logic [ReleaseLanes*20-1:0]   release_writes_i,
  input  logic [IssueWidth-1:0]        issue_valid_i,
  input  dispatch_pkg::slot_t          issue_slot_i,
  output logic [IssueWidth*17-1:0]     demands_o       // of its offer
);
  typedef logic [8+Registers-1:0] names_t;

  function automatic names_t names_of(input logic [7:0] predicates, input logic [11:0] operand);
    names_of = {predicates, Registers'(operand[3:0]) << operand[11:4]};
  endfunction

  function automatic names_t written(input dispatch_pkg::writes_t writes);
    written = names_of(writes[19:12], writes[11:0]);
  endfunction

  function automatic names_t touched(input dispatch_pkg::footprint_t footprint);
    touched = names_of(footprint[63:56], footprint[11:0]) | names_of('0, footprint[23:12]) |
              names_of('0, footprint[35:24]) | written(footprint[55:36]);
  endfunction

  // ---- The offer ----

  logic [1:0]               offers;  // by lane
  logic                     issues, pairs, offered_q;
  logic [IssueWidth*64-1:0] footprints_q;

  assign offers = offer_valid_i & {offer_slot_i[15:8] == 8'(Slot), offer_slot_i[7:0] == 8'(Slot)};
  assign issues = issue_slot_i == 8'(Slot) && issue_valid_i[0];
  assign pairs  = issue_slot_i == 8'(Slot) && issue_valid_i >> 1 != '0;

  always_ff @(posedge clk_i) begin
    offered_q <= rst_ni && (|offers || (offered_q && !issues));
    for (int lane = 0; lane < 2; lane++) begin
      if (offers[lane]) begin
        footprints_q <= offer_footprint_i[IssueWidth*64*lane +: IssueWidth*64];
        demands_o    <= offer_demand_i[IssueWidth*17*lane +: IssueWidth*17];
      end
    end
  end

  // ---- Hazards ----

  dispatch_pkg::footprint_t first, second;
  names_t                   pending_q, after_first, after_both, released;
  logic                     hazard;

  assign first       = footprints_q[63:0];
  assign second      = footprints_q[IssueWidth*64-1 -: 64];
  assign hazard      = |(touched(first) & pending_q);
  assign after_first = pending_q | (issues ? written(first[55:36]) : '0);
  assign after_both  = after_first | (pairs ? written(second[55:36]) : '0);

  always_comb begin
    released = '0;
    for (int lane = 0; lane < ReleaseLanes; lane++) begin
      if (release_valid_i[lane] && release_slot_i[8*lane +: 8] == 8'(Slot)) begin
        released |= written(release_writes_i[20*lane +: 20]);
      end
    end
  end

  always_ff @(posedge clk_i) pending_q <= rst_ni ? after_both & ~released : '0;

  always_comb if (rst_ni) begin
    // The unit lets an offer replace another, but the SM waits for the first to issue.
    offers_in_turn: assume (offers != 2'b11 && (offers == '0 || !offered_q || issues));

    issues_only_its_offer: assert (!issues || offered_q);
    never_across_a_hazard: assert (!issues || !hazard);
    nor_does_a_pair:       assert (!pairs || (issues && (touched(second) & after_first) == '0));

    is_held_by_a_hazard:    cover (offered_q && hazard);
    issues_beside_a_result: cover (issues && pairs == (IssueWidth == 2) && pending_q != '0);
  end

  // ---- Waiting: the clocks for which only other warps have held this offer up ----

  if (LongestWait != 0) begin : g_waiting
    logic                 waits;
    logic [LongestWait:0] waited_q;  // a 1 for each clock, which suits the solver better than a count

    assign waits = rst_ni && offered_q && !hazard && |demands_o[7:0] && !issues;

    always_ff @(posedge clk_i) waited_q <= waits ? {waited_q[LongestWait-1:0], 1'b1} : '0;

    always_comb begin
      wait_is_bounded: assert (!waited_q[LongestWait]);
      waits_that_long: cover (waited_q[LongestWait-1]);
    end
  end
endmodule
