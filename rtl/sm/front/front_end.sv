// The front end: from a warp's start to its instructions on their way to the operand collectors.
// Each scheduler sustains one a clock, of one warp or of many. docs/sm/front_end.md has the rules.
//
//          memory ◀─▶ instruction_cache     parameter_cache ◀─▶ memory
//                             ▲                 ▲
//                             ▼                 ▼
//   start, redirect, resume ─▶ warp_feeder, one for each scheduler ─▶ issued
//                   retired ─▶         │ decode, release    ▲ issue
//                                      └─▶ dispatch_unit ───┘
//
//   clock   0            1                   2         3        4
//           select       fetch and decode    check     issue    issued_o
//           redirect_i
module front_end
  import unit_pkg::*, decode_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48, WriteEntries = 40, RoundRobin = 0,
  parameter int IcacheSets = 64, IcacheWays = 8, PrefetchLines = 8,
  parameter int Int32Lanes = 32, Fp32Lanes = 32, Fp64Lanes = 32, Fp16Lanes = 32,
  parameter int ConvertLanes = 16, SfuLanes = 8, IntHolds = 'h222211
) (
  input  logic                                      clk_i, rst_ni,

  input  logic                                      start_valid_i,
  input  start_t                                    start_i,
  input  logic                                      redirect_valid_i,
  input  redirect_t                                 redirect_i,
  input  logic [Warps-1:0]                          resume_i,
  output logic [Warps-1:0]                          warp_done_o,    // for one clock

  input  logic                                      memory_full_i,  // stalls the memory port
  output logic [Schedulers-1:0]                     issued_valid_o,
  input  logic [Schedulers-1:0]                     issued_ready_i,
  output issued_t [Schedulers-1:0]                  issued_o,
  input  logic [Schedulers-1:0][WritePorts-1:0]     retired_valid_i,
  input  retired_t [Schedulers-1:0][WritePorts-1:0] retired_i,

  output logic                                      read_valid_o,
  input  logic                                      read_ready_i,
  output line_read_t                                read_o,
  input  logic                                      fill_valid_i,
  input  memory_id_t                                fill_i,
  input  row_t                                      fill_data_i,

  output front_events_t                             events_o,
  output logic                                      idle_o
);
  localparam int Slots    = Warps / Schedulers;
  localparam int SlotBits = Slots > 1 ? $clog2(Slots) : 1;

  // ---- The caches ----

  logic [Schedulers-1:0] code_valid, code_hit, parameter_valid, parameter_hit;
  lookup_t               code_lookup[Schedulers], parameter_lookup[Schedulers];
  column_t               code_column[Schedulers];
  offset_t               parameter_offset[Schedulers];
  instruction_t          code[Schedulers];
  dword_t                parameter_words[Schedulers];
  logic [Warps-1:0]      code_wake, parameter_wake, wake;
  logic                  block_starts, fills_code, code_idle, parameter_idle, reads_parameters;
  logic [1:0]            read_valid, read_ready;
  line_read_t            reads[2];
  front_events_t         events_d;

  assign block_starts         = start_valid_i && start_i.index == '0;
  assign fills_code           = fill_valid_i && fill_i.client == ClientInstructions;
  assign events_d.icache_fill = fills_code;
  assign wake                 = code_wake | parameter_wake;

  instruction_cache #(
    .Schedulers(Schedulers), .Warps(Warps), .Sets(IcacheSets), .Ways(IcacheWays),
    .PrefetchLines(PrefetchLines)
  ) u_code (
    .clk_i, .rst_ni, .fill_i, .fill_data_i,
    .invalidate_i  (block_starts && start_i.launch.new_code),
    .lookup_valid_i(code_valid), .lookup_i(code_lookup), .column_i(code_column),
    .hit_o         (code_hit), .word_o(code), .wake_o(code_wake),
    .read_valid_o  (read_valid[0]), .read_ready_i(read_ready[0]), .read_o(reads[0]),
    .fill_valid_i  (fills_code),
    .miss_o        (events_d.icache_miss), .idle_o(code_idle)
  );

  parameter_cache #(.Schedulers(Schedulers), .Warps(Warps)) u_parameters (
    .clk_i, .rst_ni, .fill_i, .fill_data_i,
    .invalidate_i  (block_starts && start_i.launch.new_grid),
    .lookup_valid_i(parameter_valid), .lookup_i(parameter_lookup), .offset_i(parameter_offset),
    .hit_o         (parameter_hit), .words_o(parameter_words), .wake_o(parameter_wake),
    .read_valid_o  (read_valid[1]), .read_ready_i(read_ready[1]), .read_o(reads[1]),
    .fill_valid_i  (fill_valid_i && fill_i.client == ClientParameters),
    .miss_o        (events_d.parameter_miss), .idle_o(parameter_idle)
  );

  wg_arbiter #(.Inputs(2)) u_read_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i (read_valid), .in_ready_o(read_ready),
    .out_valid_o(read_valid_o), .out_ready_i(read_ready_i), .choice_o(reads_parameters)
  );

  assign read_o = reads[reads_parameters];

  always_ff @(posedge clk_i) events_o <= rst_ni ? events_d : '0;

  wg_channel_checks #(.Width($bits(line_read_t))) u_read_checks (
    .clk_i, .rst_ni, .valid_i(read_valid_o), .ready_i(read_ready_i), .payload_i(read_o)
  );

  // ---- The schedulers ----

  logic [Schedulers-1:0]                                   decode_valid, decode_launch, issue_valid;
  dispatch_pkg::slot_t [Schedulers-1:0]                    decode_slot, issue_slot;
  dispatch_pkg::instruction_t [Schedulers-1:0]             decode;
  dispatch_pkg::tags_t [Schedulers-1:0]                    tags;
  logic [Schedulers-1:0][Slots-1:0]                        decode_ready, at_barrier;
  logic [Schedulers-1:0][WritePorts-1:0]                   release_valid;
  dispatch_pkg::release_t [Schedulers-1:0][WritePorts-1:0] releases;
  logic [Schedulers-1:0]                                   stall, any_done, feeder_idle;
  logic [Warps-1:0]                                        done_d;

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    logic [Slots-1:0] resumed, done;

    // Warp w is slot w / Schedulers of scheduler w % Schedulers.
    for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
      assign resumed[slot]             = resume_i[slot*Schedulers+s];
      assign done_d[slot*Schedulers+s] = done[slot];
    end

    assign any_done[s] = done != '0;

    warp_feeder #(
      .Schedulers(Schedulers), .Scheduler(s), .Slots(Slots), .RoundRobin(RoundRobin),
      .Int32Lanes(Int32Lanes), .Fp32Lanes(Fp32Lanes), .Fp64Lanes(Fp64Lanes), .Fp16Lanes(Fp16Lanes),
      .ConvertLanes(ConvertLanes), .SfuLanes(SfuLanes), .IntHolds(IntHolds)
    ) u_feeder (
      .clk_i, .rst_ni, .start_i, .redirect_i,
      .start_valid_i     (start_valid_i && start_i.warp % warp_t'(Schedulers) == s),
      .redirect_valid_i  (redirect_valid_i && redirect_i.warp % warp_t'(Schedulers) == s),
      .resume_i          (resumed), .wake_i(wake[s*Slots+:Slots]), .done_o(done),
      .issued_valid_o    (issued_valid_o[s]), .issued_ready_i(issued_ready_i[s]),
      .issued_o          (issued_o[s]),
      .retired_valid_i   (retired_valid_i[s]), .retired_i(retired_i[s]),
      .code_valid_o      (code_valid[s]), .code_o(code_lookup[s]), .code_column_o(code_column[s]),
      .code_hit_i        (code_hit[s]), .code_i(code[s]),
      .parameter_valid_o (parameter_valid[s]), .parameter_o(parameter_lookup[s]),
      .parameter_offset_o(parameter_offset[s]),
      .parameter_hit_i   (parameter_hit[s]), .parameter_i(parameter_words[s]),
      .decode_valid_o    (decode_valid[s]), .decode_slot_o(decode_slot[s]), .decode_o(decode[s]),
      .decode_launch_o   (decode_launch[s]), .decode_ready_i(decode_ready[s]),
      .tag_i             (tags[s].write),
      .release_valid_o   (release_valid[s]), .release_o(releases[s]),
      .at_barrier_o      (at_barrier[s]), .stall_o(stall[s]),
      .issue_valid_i     (issue_valid[s]), .issue_slot_i(SlotBits'(issue_slot[s])),
      .idle_o            (feeder_idle[s])
    );
  end

  always_ff @(posedge clk_i)
    if (!rst_ni || any_done == '0) warp_done_o <= '0;
    else                           warp_done_o <= done_d;

  // ---- Dispatch ----

  logic [Ports-1:0]                      stalled;
  logic                                  dispatch_idle;
  dispatch_pkg::ports_t [Schedulers-1:0] unused_ports;
  logic [Schedulers-1:0][Slots-1:0]      unused_awaits[3];

  assign stalled = stall != '0 ? '1 : Ports'(memory_full_i) << PortMemory;

  dispatch_unit #(
    .Schedulers(Schedulers), .Warps(Warps), .Ports(Ports),
    .SharedPorts(1 << PortSfu | 1 << PortMemory), .ExclusivePort(1 << PortCore), .IssueWidth(1),
    .WriteEntries(WriteEntries), .ReadEntries(2), .Releases(WritePorts)
  ) u_dispatch (
    .clk_i, .rst_ni,
    .round_robin_i  (RoundRobin != 0), .stalled_ports_i(stalled),
    .decode_valid_i (decode_valid), .decode_slot_i(decode_slot), .decode_launch_i(decode_launch),
    .decode_i       (decode), .decode_ready_o(decode_ready), .tags_o(tags),
    .release_valid_i(release_valid), .release_i(releases), .at_barrier_i(at_barrier),
    .issue_valid_o  (issue_valid), .issue_slot_o(issue_slot), .issue_port_o(unused_ports),
    .awaits_fetch_o (unused_awaits[0]), .awaits_result_o(unused_awaits[1]),
    .awaits_load_o  (unused_awaits[2]), .idle_o(dispatch_idle)
  );

  // Dispatch registers its inputs, so it sees a change in the next clock.
  logic [Ports-1:0] stalled_q;
  logic             resumed_q;

  always_ff @(posedge clk_i) {stalled_q, resumed_q} <= {stalled, resume_i != '0};

  assign idle_o = code_idle && parameter_idle && dispatch_idle &&
                  stalled == stalled_q && resume_i == '0 && !resumed_q &&
                  warp_done_o == '0 && events_o == '0 && &feeder_idle;

  logic unused_bits;
  assign unused_bits = ^{tags, issue_slot};
endmodule
