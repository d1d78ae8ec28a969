// The dispatch unit of an SM: in each clock, which warps issue an instruction, and to which ports.
// A port is the way into an execution unit. The defaults are GF100's dual dispatch.
//
//            decode, release                         decode, release
//                   |                                       |
//        +----------v----------+  request        +----------v----------+
//        | warp_scheduler 0    |----+       +----| warp_scheduler 1    |
//        |   scoreboard        |    v       v    |   scoreboard        |
//        |   instruction buffer|<- port_arbiter->|   instruction buffer|
//        |   ready vector      |    ^ open  ^    |   ready vector      |
//        |   warp_policy       |    |       |    |   warp_policy       |
//        +----------+----------+    | busy  |    +----------+----------+
//                   +------> port_timers  port_timers <-----+
//                   v                                       v
//                 issue                                   issue
//
// Every input goes to a register, and every output depends on registers alone. An instruction that
// is taken at one edge can issue after the next, and so can one that was waiting for a release.
//
// Warp w is slot w / Schedulers of scheduler w % Schedulers. dispatch_pkg defines the types.
module dispatch_unit
  import dispatch_pkg::*;
#(
  parameter  int Schedulers    = 2,       // up to 8
  parameter  int Warps         = 48,      // up to 64, a multiple of Schedulers
  parameter  int Ports         = 4,       // that a scheduler can issue to, up to 8
  parameter  int SharedPorts   = 'b1100,  // the SM has one of these, not one for each scheduler
  parameter  int ExclusivePort = 'b0010,  // the one that exclusive instructions use, or none
  parameter  int IssueWidth    = 1,       // 2: a scheduler may issue two instructions of one warp
  parameter  int WriteEntries  = 40,      // of a warp's scoreboard: its results in flight
  parameter  int ReadEntries   = 8,       // and its late readers; at least 4 each, up to 64 in all
  parameter  int Releases      = IssueWidth,  // that a scheduler takes in a clock
  localparam int Slots         = Warps / Schedulers
) (
  input  logic                                          clk_i, rst_ni,
  input  logic                                          round_robin_i,    // 0: greedy-then-oldest
  input  logic [Ports-1:0]                              stalled_ports_i,  // in the next clock

  // From decode: a warp's next instructions. They are taken if that warp's ready bit is set.
  input  logic [Schedulers-1:0][IssueWidth-1:0]         decode_valid_i,
  input  slot_t [Schedulers-1:0]                        decode_slot_i,
  input  logic [Schedulers-1:0]                         decode_launch_i,  // a new warp's first
  input  instruction_t [Schedulers-1:0][IssueWidth-1:0] decode_i,
  output logic [Schedulers-1:0][Slots-1:0]              decode_ready_o,
  output tags_t [Schedulers-1:0][IssueWidth-1:0]        tags_o,           // 2 clocks after that

  // From write-back and the operand collectors: tags that are done with. Always taken.
  input  logic [Schedulers-1:0][Releases-1:0]           release_valid_i,
  input  release_t [Schedulers-1:0][Releases-1:0]       release_i,

  // From the barrier unit, for the policy: why these warps are not ready
  input  logic [Schedulers-1:0][Slots-1:0]              at_barrier_i,

  // What issues in this clock: the oldest instructions of one warp for each scheduler
  output logic [Schedulers-1:0][IssueWidth-1:0]         issue_valid_o,
  output slot_t [Schedulers-1:0]                        issue_slot_o,
  output ports_t [Schedulers-1:0][IssueWidth-1:0]       issue_port_o,     // one bit is set

  // Why warps wait, as the policy is told: for fetch's priorities, and for counters
  output logic [Schedulers-1:0][Slots-1:0]              awaits_fetch_o,
  output logic [Schedulers-1:0][Slots-1:0]              awaits_result_o, awaits_load_o,

  output logic                                          idle_o  // only an input can cause an issue
);
  logic             round_robin_q;
  logic [Ports-1:0] stalled_q;

  always_ff @(posedge clk_i) {round_robin_q, stalled_q} <= {round_robin_i, stalled_ports_i};

  logic [Ports-1:0]      request[Schedulers], busy[Schedulers], open[Schedulers];
  logic                  exclusive_request[Schedulers], exclusive_grant[Schedulers], ports_idle;
  logic [Schedulers-1:0] idle;

  port_arbiter #(
    .Schedulers(Schedulers), .Ports(Ports), .SharedPorts(SharedPorts),
    .ExclusivePort(ExclusivePort), .IssueWidth(IssueWidth)
  ) u_arbiter (
    .clk_i, .rst_ni,
    .request_i          (request),
    .exclusive_request_i(exclusive_request),
    .busy_i             (busy),
    .stalled_i          (stalled_q),
    .open_o             (open),
    .exclusive_grant_o  (exclusive_grant),
    .idle_o             (ports_idle)
  );

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    hold_t [IssueWidth-1:0] hold;

    warp_scheduler #(
      .Slots(Slots), .Ports(Ports), .IssueWidth(IssueWidth), .WriteEntries(WriteEntries),
      .ReadEntries(ReadEntries), .Releases(Releases)
    ) u_scheduler (
      .clk_i, .rst_ni,
      .round_robin_i      (round_robin_q),
      .decode_valid_i     (decode_valid_i[s]),
      .decode_slot_i      (decode_slot_i[s]),
      .decode_launch_i    (decode_launch_i[s]),
      .decode_i           (decode_i[s]),
      .decode_ready_o     (decode_ready_o[s]),
      .tags_o             (tags_o[s]),
      .release_valid_i    (release_valid_i[s]),
      .release_i          (release_i[s]),
      .at_barrier_i       (at_barrier_i[s]),
      .issue_valid_o      (issue_valid_o[s]),
      .issue_slot_o       (issue_slot_o[s]),
      .issue_port_o       (issue_port_o[s]),
      .awaits_fetch_o     (awaits_fetch_o[s]),
      .awaits_result_o    (awaits_result_o[s]),
      .awaits_load_o      (awaits_load_o[s]),
      .request_o          (request[s]),
      .exclusive_request_o(exclusive_request[s]),
      .open_ports_i       (open[s]),
      .exclusive_grant_i  (exclusive_grant[s]),
      .issue_hold_o       (hold),
      .idle_o             (idle[s])
    );

    port_timers #(.Ports(Ports), .IssueWidth(IssueWidth)) u_timers (
      .clk_i, .rst_ni, .issue_valid_i(issue_valid_o[s]), .port_i(issue_port_o[s]), .hold_i(hold),
      .busy_o(busy[s])
    );
  end

  assign idle_o = &idle && ports_idle;

  if (Warps % Schedulers != 0 || Slots > MaxSlots || Ports > MaxPorts ||
      IssueWidth < 1 || IssueWidth > 2 || Releases < 1 || $countones(ExclusivePort) > 1 ||
      WriteEntries + ReadEntries > MaxTags ||
      WriteEntries < 2 * IssueWidth || ReadEntries < 2 * IssueWidth) begin : g_impossible
    $error("dispatch_unit: a parameter is out of its range");
  end

`ifndef SYNTHESIS
  logic   issuing, exclusive;
  ports_t taken, taken_twice, taken_busy, takes;  // over all schedulers; and by one of them

  logic   issued_q;  // since the reset

  assign issuing = issue_valid_o != '0;

  always_ff @(posedge clk_i)
    if (!rst_ni)      issued_q <= 1'b0;
    else if (issuing) issued_q <= 1'b1;

  always_comb begin
    exclusive   = 1'b0;
    taken       = '0;
    taken_twice = '0;
    taken_busy  = '0;
    for (int s = 0; s < Schedulers; s++) begin
      takes        = issue_port_o[s][0] | issue_port_o[s][IssueWidth-1];
      exclusive   |= exclusive_grant[s] && issue_valid_o[s][0];
      taken_twice |= takes & taken;
      taken_busy  |= takes & ports_t'(busy[s]);
      taken       |= takes;
    end
  end

  nothing_issues_to_a_stalled_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issuing |-> (taken & ports_t'(stalled_q)) == '0);
  nothing_issues_to_a_busy_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issuing |-> taken_busy == '0);
  a_shared_port_takes_one_instruction: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issuing |-> (taken_twice & ports_t'(SharedPorts)) == '0);
  an_exclusive_instruction_issues_alone: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issuing && exclusive |-> $onehot(issue_valid_o));
  an_exclusive_instruction_takes_its_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issuing && exclusive |-> taken == ports_t'(ExclusivePort));
  an_idle_unit_issues_nothing: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issuing |-> !idle_o);
  the_policy_stays_the_same: assert property (@(posedge clk_i) disable iff (!rst_ni)
    round_robin_i != round_robin_q |-> !issued_q);
`endif
endmodule
