// One warp scheduler. It takes IssueWidth decoded instructions of one warp a clock, and issues as
// many, of one warp. Latency 2, from decode or from a release to the issue that it allows.
//
//                 S1 check                                S2 select
//   decode ->|-> scoreboard --+-> instruction_buffer ->|-------------------+-> issue
//            |       |        |         |              |                   |
//   release->|-> dependency_masks -> ready_vector ---->|-> eligible -> warp_policy
//                                                      |      ^
//                                             request  +-> port_arbiter (in dispatch_unit)
//
// An issue promotes the warp's next instruction in the same clock, from verdicts that S1 has
// reached. So one warp can issue on every clock.
module warp_scheduler
  import dispatch_pkg::*;
#(
  parameter int Slots        = 24,
  parameter int Ports        = 4,
  parameter int IssueWidth   = 1,
  parameter int WriteEntries = 40,
  parameter int ReadEntries  = 8,
  parameter int Releases     = 1
) (
  input  logic                          clk_i, rst_ni,
  input  logic                          round_robin_i,

  // This scheduler's share of the ports of dispatch_unit with these names
  input  logic [IssueWidth-1:0]         decode_valid_i,
  input  slot_t                         decode_slot_i,
  input  logic                          decode_launch_i,
  input  instruction_t [IssueWidth-1:0] decode_i,
  output logic [Slots-1:0]              decode_ready_o,
  output tags_t [IssueWidth-1:0]        tags_o,
  input  logic [Releases-1:0]           release_valid_i,
  input  release_t [Releases-1:0]       release_i,
  input  logic [Slots-1:0]              at_barrier_i,
  output logic [IssueWidth-1:0]         issue_valid_o,
  output slot_t                         issue_slot_o,
  output ports_t [IssueWidth-1:0]       issue_port_o,
  output logic [Slots-1:0]              awaits_fetch_o, awaits_result_o, awaits_load_o,

  // To and from port_arbiter
  output logic [Ports-1:0]              request_o,
  output logic                          exclusive_request_o,
  input  logic [Ports-1:0]              open_ports_i,
  input  logic                          exclusive_grant_i,

  output hold_t [IssueWidth-1:0]        issue_hold_o,
  output logic                          idle_o  // no warp is eligible, or about to be
);
  localparam int Tags      = WriteEntries + ReadEntries;
  localparam int Places    = BufferDepth * IssueWidth;
  localparam int PlaceBits = $clog2(Places);
  localparam int SlotBits  = Slots > 1 ? $clog2(Slots) : 1;

  // ---- S1: check, and wake-up ----
  logic [IssueWidth-1:0]             accepted, check_valid_q;
  logic [SlotBits-1:0]               check_slot_q;
  logic                              check_launch_q;
  instruction_t [IssueWidth-1:0]     check_q;
  demand_t [IssueWidth-1:0]          demands;
  logic [Releases-1:0]               wake_valid_q;
  release_t [Releases-1:0]           wake_q;
  logic [Releases-1:0][SlotBits-1:0] wake_slot;

  assign accepted = decode_ready_o[SlotBits'(decode_slot_i)] ? decode_valid_i : '0;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      check_valid_q <= '0;
      wake_valid_q  <= '0;
    end else begin
      check_valid_q <= accepted;
      wake_valid_q  <= release_valid_i;
    end

  always_ff @(posedge clk_i) begin
    if (decode_valid_i[0]) begin
      check_slot_q   <= SlotBits'(decode_slot_i);
      check_launch_q <= decode_launch_i;
      check_q        <= decode_i;
    end
    if (release_valid_i != '0) wake_q <= release_i;
  end

  always_comb for (int i = 0; i < IssueWidth; i++) demands[i] = check_q[i].demand;
  always_comb for (int r = 0; r < Releases; r++) wake_slot[r] = SlotBits'(wake_q[r].slot);

  logic [Tags-1:0]                      check_busy, depends[IssueWidth], still_busy[Releases];
  logic [WriteEntries-1:0]              new_loads;
  logic [IssueWidth-1:0][PlaceBits-1:0] check_place;
  hazard_t [IssueWidth-1:0]             check_hazard;
  hazard_t [Releases-1:0][Places-1:0]   wake_hazards;
  logic [Slots-1:0]                     checked, scoreboard_full, buffer_full;

  scoreboard #(
    .Slots(Slots), .IssueWidth(IssueWidth), .WriteEntries(WriteEntries), .ReadEntries(ReadEntries),
    .Releases(Releases)
  ) u_scoreboard (
    .clk_i, .rst_ni, .tags_o,
    .check_valid_i(check_valid_q), .check_slot_i(check_slot_q), .check_i(check_q),
    .check_busy_o(check_busy), .depends_o(depends), .new_loads_o(new_loads),
    .release_valid_i(wake_valid_q), .release_i(wake_q), .still_busy_o(still_busy),
    .full_o(scoreboard_full)
  );

  dependency_masks #(
    .Slots(Slots), .IssueWidth(IssueWidth), .WriteEntries(WriteEntries), .Tags(Tags),
    .Releases(Releases)
  ) u_masks (
    .clk_i,
    .check_valid_i(check_valid_q[0]), .check_slot_i(check_slot_q), .check_place_i(check_place),
    .check_busy_i(check_busy), .depends_i(depends), .new_loads_i(new_loads),
    .check_hazard_o(check_hazard),
    .wake_slot_i(wake_slot), .still_busy_i(still_busy), .wake_hazards_o(wake_hazards)
  );

  assign checked        = check_valid_q[0] ? Slots'(1) << check_slot_q : '0;
  assign decode_ready_o = ~(scoreboard_full | buffer_full);

  // ---- Between the stages: the buffers and the ready vector ----
  logic [Slots-1:0]         present, ready, exclusive, can_use[Ports], choice;
  logic                     chosen, promotion;
  logic [SlotBits-1:0]      chosen_slot;
  demand_t [IssueWidth-1:0] head;
  logic [IssueWidth-1:0]    head_ready;
  demand_t                  promoted;
  hazard_t                  promoted_hazard;
  hazard_t [Releases-1:0]   wake_hazard;

  instruction_buffer #(.Slots(Slots), .IssueWidth(IssueWidth), .Releases(Releases)) u_buffer (
    .clk_i, .rst_ni,
    .check_valid_i(check_valid_q), .check_slot_i(check_slot_q), .check_i(demands),
    .check_hazard_i(check_hazard), .check_place_o(check_place),
    .wake_valid_i(wake_valid_q), .wake_slot_i(wake_slot), .wake_hazards_i(wake_hazards),
    .wake_hazard_o(wake_hazard),
    .chosen_i(chosen), .chosen_slot_i(chosen_slot), .head_o(head), .head_ready_o(head_ready),
    .issue_valid_i(issue_valid_o),
    .promotion_o(promotion), .promoted_o(promoted), .promoted_hazard_o(promoted_hazard),
    .full_o(buffer_full)
  );

  ready_vector #(.Slots(Slots), .Ports(Ports), .Releases(Releases)) u_ready (
    .clk_i, .rst_ni, .request_o,
    .wake_valid_i(wake_valid_q), .wake_slot_i(wake_slot), .wake_hazard_i(wake_hazard),
    .arrived_i(checked & ~present), .arrival_i(demands[0]), .arrival_hazard_i(check_hazard[0]),
    .issued_i(choice), .promotion_i(promotion), .promoted_i(promoted),
    .promoted_hazard_i(promoted_hazard),
    .present_o(present), .ready_o(ready), .on_load_o(awaits_load_o), .exclusive_o(exclusive),
    .can_use_o(can_use)
  );

  // ---- S2: select ----
  logic [Slots-1:0] has_port, eligible, at_barrier_q, awaits_port, awaits_barrier;
  logic [Ports-1:0] granted;

  assign exclusive_request_o = (ready & exclusive) != '0;
  assign granted             = request_o & open_ports_i;

  always_comb begin
    has_port = exclusive_grant_i ? exclusive : '0;
    for (int p = 0; p < Ports; p++) if (granted[p]) has_port |= can_use[p];
  end

  always_ff @(posedge clk_i) at_barrier_q <= at_barrier_i;

  assign eligible        = ready & has_port;
  assign awaits_port     = ready & ~has_port;
  assign awaits_barrier  = at_barrier_q & ~ready & ~awaits_load_o;
  assign awaits_result_o = present & ~ready & ~awaits_load_o & ~at_barrier_q;
  assign awaits_fetch_o  = ~present & ~at_barrier_q;
  assign idle_o          = eligible == '0 && (checked & ~present) == '0 && wake_valid_q == '0;

  warp_policy #(.Slots(Slots)) u_policy (
    .clk_i, .rst_ni, .round_robin_i,
    .launch_i        (check_launch_q ? checked : '0),
    .eligible_i      (eligible),
    .awaits_port_i   (awaits_port),
    .awaits_result_i (awaits_result_o),
    .awaits_load_i   (awaits_load_o),
    .awaits_barrier_i(awaits_barrier),
    .awaits_fetch_i  (awaits_fetch_o),
    .choice_o        (choice)
  );

  assign chosen       = choice != '0;
  assign issue_slot_o = slot_t'(chosen_slot);

  wg_encoder #(.Width(Slots)) u_encoder (.one_hot_i(choice), .index_o(chosen_slot));

  // Each instruction takes the lowest port that is left. A second one issues beside the first if it
  // has no hazard, which includes any on the first, and neither is exclusive.
  for (genvar i = 0; i < IssueWidth; i++) begin : g_issue
    logic [Ports-1:0] allowed, usable, port;

    if (i == 0) begin : g_first
      assign allowed          = exclusive_grant_i ? '1 : open_ports_i;
      assign issue_valid_o[i] = chosen;

      logic unused_ready;  // the ready vector has said so
      assign unused_ready = head_ready[i];
    end else begin : g_second
      assign allowed = head_ready[i] && !head[i].exclusive ? open_ports_i & ~g_issue[0].port : '0;
      assign issue_valid_o[i] = usable != '0;
    end

    assign usable = chosen ? Ports'(head[i].ports) & allowed : '0;

    wg_priority_select #(.Width(Ports)) u_port (.request_i(usable), .grant_o(port));

    assign issue_port_o[i] = ports_t'(port);
  end

  always_comb for (int i = 0; i < IssueWidth; i++) issue_hold_o[i] = head[i].hold;

`ifndef SYNTHESIS
  logic [$clog2(LongestIdle + 1)-1:0] idled_q;  // times in a row that the policy has chosen nobody

  always_ff @(posedge clk_i)
    if (!rst_ni)               idled_q <= '0;
    else if (chosen)           idled_q <= '0;
    else if (eligible != '0)   idled_q <= idled_q + 1'b1;

  // What decode must keep to
  decode_fills_lane_0_first: assert property (@(posedge clk_i) disable iff (!rst_ni)
    decode_valid_i != '0 |-> decode_valid_i[0]);
  decode_names_a_warp: assert property (@(posedge clk_i) disable iff (!rst_ni)
    decode_valid_i[0] |-> int'(decode_slot_i) < Slots);
  for (genvar i = 0; i < IssueWidth; i++) begin : g_rules
    an_instruction_has_a_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
      check_valid_q[i] |-> Ports'(demands[i].ports) != '0);
    an_instruction_holds_its_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
      check_valid_q[i] |-> demands[i].hold != '0);
  end
  a_new_warp_starts_empty: assert property (@(posedge clk_i) disable iff (!rst_ni)
    check_valid_q[0] && check_launch_q |-> (checked & present) == '0);

  // What a policy is promised, and must keep to
  each_warp_is_in_one_set: assert property (@(posedge clk_i) disable iff (!rst_ni)
    chosen |-> &(eligible ^ awaits_port ^ awaits_result_o ^ awaits_load_o ^ awaits_barrier ^
                 awaits_fetch_o));
  the_policy_chooses_one_warp: assert property (@(posedge clk_i) disable iff (!rst_ni)
    chosen |-> choice == Slots'(1) << chosen_slot);
  the_policy_chooses_an_eligible_warp: assert property (@(posedge clk_i) disable iff (!rst_ni)
    chosen |-> (choice & ~eligible) == '0);
  the_policy_idles_within_its_bound: assert property (@(posedge clk_i) disable iff (!rst_ni)
    !chosen && eligible != '0 |-> int'(idled_q) < LongestIdle);

  the_chosen_warp_finds_a_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
    chosen |-> issue_port_o[0] != '0);
  an_exclusive_one_issues_only_on_its_turn: assert property (@(posedge clk_i) disable iff (!rst_ni)
    chosen |-> head[0].exclusive == exclusive_grant_i);
`endif
endmodule
