// All of the front end that one scheduler has to itself: it feeds dispatch with decoded
// instructions, and hands those that dispatch chooses to the operand collectors.
//
//   fetch_unit ─▶ instruction_decoder ─┬─▶ (dispatch) ─────────────────┐ issue
//       ▲                              ├─▶ decoded_instruction_buffer ◀┘
//       │                              │     └─▶ issue_skid_buffer ─▶ issued
//       └───── in_flight_counters ◀────┴───────────────────────────── retired
module warp_feeder
  import unit_pkg::*, decode_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter  int Schedulers = 2, Scheduler = 0, Slots = 24, RoundRobin = 0,
  parameter  int Int32Lanes = 32, Fp32Lanes = 32, Fp64Lanes = 32, Fp16Lanes = 32,
  parameter  int ConvertLanes = 16, SfuLanes = 8, IntHolds = 'h222211,
  localparam int SlotBits = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                       clk_i, rst_ni,

  // This scheduler's share of the ports of front_end
  input  logic                       start_valid_i,
  input  start_t                     start_i,
  input  logic                       redirect_valid_i,
  input  redirect_t                  redirect_i,
  input  logic [Slots-1:0]           resume_i,
  output logic                       issued_valid_o,
  input  logic                       issued_ready_i,
  output issued_t                    issued_o,
  input  logic [WritePorts-1:0]      retired_valid_i,
  input  retired_t [WritePorts-1:0]  retired_i,
  output logic [Slots-1:0]           done_o,

  // The caches
  output logic                       code_valid_o,
  output lookup_t                    code_o,
  output column_t                    code_column_o,
  input  logic                       code_hit_i,
  input  instruction_t               code_i,
  output logic                       parameter_valid_o,
  output lookup_t                    parameter_o,
  output offset_t                    parameter_offset_o,
  input  logic                       parameter_hit_i,
  input  dword_t                     parameter_i,
  input  logic [Slots-1:0]           wake_i,

  // Dispatch
  output logic                       decode_valid_o,
  output dispatch_pkg::slot_t        decode_slot_o,
  output logic                       decode_launch_o,
  output dispatch_pkg::instruction_t decode_o,
  input  logic [Slots-1:0]           decode_ready_i,
  input  dispatch_pkg::tag_t         tag_i,
  output logic [WritePorts-1:0]      release_valid_o,
  output dispatch_pkg::release_t [WritePorts-1:0] release_o,
  output logic [Slots-1:0]           at_barrier_o,
  output logic                       stall_o,
  input  logic                       issue_valid_i,
  input  logic [SlotBits-1:0]        issue_slot_i,

  output logic                       idle_o
);
  logic [SlotBits-1:0]  slot;
  instruction_t         word;
  context_t             warp_context;
  flow_e                flow;
  decoded_instruction_t decoded;
  dword_t               constant;
  logic                 reads_parameter, in_flight_full, fetch_idle, buffer_idle;
  logic [Slots-1:0]     buffer_room, buffer_empty, just_issued, meets_barrier, in_flight;

  // ---- Fetch and decode ----

  fetch_unit #(
    .Schedulers(Schedulers), .Scheduler(Scheduler), .Slots(Slots), .RoundRobin(RoundRobin)
  ) u_fetch (
    .clk_i, .rst_ni, .start_valid_i, .start_i, .redirect_valid_i, .redirect_i, .resume_i, .wake_i,
    .done_o, .code_valid_o, .code_o, .code_column_o, .code_hit_i, .code_i,
    .parameter_valid_o, .parameter_o, .parameter_hit_i,
    .at_barrier_o (meets_barrier),
    .buffer_room_i(buffer_room), .buffer_empty_i(buffer_empty), .just_issued_i(just_issued),
    .in_flight_i  (in_flight), .in_flight_full_i(in_flight_full), .dispatch_ready_i(decode_ready_i),
    .word_o       (word), .context_o(warp_context),
    .flow_i       (flow), .reads_parameter_i(reads_parameter),
    .accepted_o   (decode_valid_o), .slot_o(slot), .first_o(decode_launch_o),
    .idle_o       (fetch_idle)
  );

  instruction_decoder #(
    .Int32Lanes(Int32Lanes), .Fp32Lanes(Fp32Lanes), .Fp64Lanes(Fp64Lanes), .Fp16Lanes(Fp16Lanes),
    .ConvertLanes(ConvertLanes), .SfuLanes(SfuLanes), .IntHolds(IntHolds)
  ) u_decoder (
    .word_i    (word), .context_i(warp_context),
    .decoded_o (decoded), .reads_parameter_o(reads_parameter), .constant_o(constant),
    .dispatch_o(decode_o), .flow_o(flow)
  );

  assign decode_slot_o      = dispatch_pkg::slot_t'(slot);
  assign parameter_offset_o = offset_t'(word.immediate);
  assign at_barrier_o       = meets_barrier & buffer_empty;  // once its BAR has issued

  // ---- Issue ----

  logic    chosen_valid;
  issued_t chosen;

  decoded_instruction_buffer #(.Slots(Slots)) u_buffer (
    .clk_i, .rst_ni, .parameter_i, .tag_i, .issue_valid_i, .issue_slot_i,
    .decoded_valid_i(decode_valid_o), .decoded_slot_i(slot), .decoded_i(decoded),
    .constant_i     (constant), .reads_parameter_i(reads_parameter),
    .issued_valid_o (chosen_valid), .issued_o(chosen),
    .room_o         (buffer_room), .empty_o(buffer_empty), .just_issued_o(just_issued),
    .idle_o         (buffer_idle)
  );

  issue_skid_buffer u_skid (
    .clk_i, .rst_ni, .stall_o,
    .in_valid_i (chosen_valid), .in_i(chosen),
    .out_valid_o(issued_valid_o), .out_ready_i(issued_ready_i), .out_o(issued_o)
  );

  // ---- Retirement ----

  logic [WritePorts-1:0][SlotBits-1:0] retired_slot;

  for (genvar p = 0; p < WritePorts; p++) begin : g_retired
    assign retired_slot[p]    = SlotBits'(retired_i[p].warp / warp_t'(Schedulers));
    assign release_valid_o[p] = retired_valid_i[p] && retired_i[p].holds_tag;
    assign release_o[p]       = '{dispatch_pkg::slot_t'(retired_slot[p]), retired_i[p].tag};
  end

  // Write-back takes most of a clock to choose, so the counters hear of it in the next.
  logic [WritePorts-1:0]               retired_valid_q;
  logic [WritePorts-1:0][SlotBits-1:0] retired_slot_q;

  always_ff @(posedge clk_i) retired_valid_q <= rst_ni ? retired_valid_i : '0;
  always_ff @(posedge clk_i) if (retired_valid_i != '0) retired_slot_q <= retired_slot;

  in_flight_counters #(.Slots(Slots)) u_in_flight (
    .clk_i, .rst_ni,
    .retired_valid_i(retired_valid_q), .retired_slot_i(retired_slot_q),
    .decoded_valid_i(decode_valid_o), .decoded_slot_i(slot),
    .full_o         (in_flight_full), .in_flight_o(in_flight)
  );

  assign idle_o = fetch_idle && buffer_idle && retired_valid_q == '0 &&
                  !(issued_valid_o && issued_ready_i) && retired_valid_i == '0;
endmodule
