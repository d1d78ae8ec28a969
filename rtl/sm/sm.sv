// A streaming multiprocessor, from instruction fetch to its memory port. The defaults are GF100's.
//
//   launch ─▶ block_manager ── a warp starts ─▶ (every unit)
//
//   ┌─▶ front_end ─▶ operand_stage ─┬─▶ execute_stage ───────────────┬─▶ operand_stage ─┐
//   │   fetch        registers      ├─▶ load_store_unit ◀─▶ l1_cache ┤   write-back     │
//   │   decode       collectors     ├─▶ (texture port)               ┤                  │
//   │   dispatch                    └─▶ control_stage ─┬─────────────┘                  │
//   └──────────────────────── redirect, resume ────────┴──────────────────── retired ───┘
//
// Each scheduler has an operand_stage of its own. All else is shared.
//
// There is one clock, the schedulers'. Where Fermi runs 16 lanes at twice that rate, this has 32.
// sm_pkg defines the channels, and docs/sm/README.md follows an instruction through the units.
module sm
  import sm_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48, Blocks = 8, WriteEntries = 40, RoundRobin = 0,
  parameter int IcacheSets = 64, IcacheWays = 8, PrefetchLines = 8,

  // Of each scheduler
  parameter int Registers = 512, Banks = 8, Collectors = 4,

  // The datapaths: lanes (0 for no FP64 or FP16), and clocks from issue to a dependent issue
  parameter int Int32Lanes   = 32, Int32Latency   = 9,
  parameter int Fp32Lanes    = 32, Fp32Latency    = 9,
  parameter int Fp64Lanes    = 32, Fp64Latency    = 11,
  parameter int Fp16Lanes    = 32, Fp16Latency    = 9,
  parameter int ConvertLanes = 16, ConvertLatency = 11,
  parameter int SfuLanes     = 8,  SfuLatency     = 14,
  parameter int IntHolds     = 'h222211,  // a digit for each class, ClassIntAdd lowest: see decoder

  // Memory
  parameter int ArrayRows = 512, L1Sets = 64, L1Ways = 6, Mshrs = 64,
  parameter int QueueEntries = 8, LoadLatency = 22
) (
  input  logic                clk_i, rst_ni,

  // Launch. A shader's inputs follow its launch, a row at a time, and its outputs precede its end.
  input  logic                launch_valid_i,
  output logic                launch_ready_o,
  input  launch_t             launch_i,
  input  logic                inputs_valid_i,
  output logic                inputs_ready_o,
  input  row_t                inputs_i,
  output logic                outputs_valid_o,
  output row_t                outputs_o,
  output logic                block_end_valid_o,
  output block_t              block_end_o,

  // Memory
  output logic                request_valid_o,
  input  logic                request_ready_i,
  output memory_request_t     request_o,
  output row_t                request_data_o,
  input  logic                reply_valid_i,
  output logic                reply_ready_o,
  input  memory_id_t          reply_i,
  input  row_t                reply_data_i,

  // Texture
  output logic                texture_valid_o,
  input  logic                texture_ready_i,
  output operation_t          texture_o,
  output operands_t           texture_operands_o,
  input  logic                texture_full_i,  // issue no more for now
  input  logic                texels_valid_i,
  output logic                texels_ready_o,
  input  result_t             texels_i,
  input  row_t                texels_data_i,

  // Mailbox. The host takes the request when it has served it.
  output logic                mailbox_valid_o,
  input  logic                mailbox_ready_i,
  output mailbox_t            mailbox_o,

  // Counters
  input  time_t               time_i,
  output logic [$bits(events_t)-1:0][63:0] counters_o,  // one for each bit of events_t
  output logic                idle_o,  // clocks may be left out until an input changes

  // Retirement: a warp starts; a unit takes an instruction; an access has its addresses; a result
  // is written. Units take them from each scheduler's arithmetic channel, and then from two buses.
  output logic                                      start_valid_o,
  output start_t                                    start_o,
  output logic [Schedulers+1:0]                     taken_valid_o,
  output operation_t [Schedulers+1:0]               taken_o,
  output logic                                      access_valid_o,
  output access_t                                   access_o,
  output row_t [1:0]                                access_addresses_o,  // low words, high words
  output row_t [3:0]                                access_data_o,       // b and c
  output logic [Schedulers-1:0][WritePorts-1:0]     written_valid_o,
  output result_t [Schedulers-1:0][WritePorts-1:0]  written_o,
  output row_t [Schedulers-1:0][WritePorts-1:0]     written_data_o
);
  events_t events;
  logic    blocks_idle, front_idle, execute_idle, control_idle, lsu_idle, l1_idle;

  // ---- Launch ----

  logic [Warps-1:0] warp_done;
  logic             setup_valid, setup_ready;
  bank_request_t    setup;
  row_t             setup_data, bank_words;

  block_manager #(
    .Schedulers(Schedulers), .Warps(Warps), .Blocks(Blocks), .Registers(Registers)
  ) u_blocks (
    .clk_i, .rst_ni,
    .launch_valid_i, .launch_ready_o, .launch_i, .inputs_valid_i, .inputs_ready_o, .inputs_i,
    .outputs_valid_o, .outputs_o, .block_end_valid_o, .block_end_o, .start_valid_o, .start_o,
    .warp_done_i (warp_done),
    .bank_valid_o(setup_valid), .bank_ready_i(setup_ready), .bank_o(setup),
    .bank_data_o (setup_data), .bank_data_i(bank_words),
    .idle_o      (blocks_idle)
  );

  // A channel's checks stand beside its driver. Those of the channels that come in are here.
  wg_channel_checks #(.Width($bits(launch_t))) u_launch_checks (
    .clk_i, .rst_ni, .valid_i(launch_valid_i), .ready_i(launch_ready_o), .payload_i(launch_i)
  );

  wg_channel_checks #(.Width($bits(row_t))) u_inputs_checks (
    .clk_i, .rst_ni, .valid_i(inputs_valid_i), .ready_i(inputs_ready_o), .payload_i(inputs_i)
  );

  // ---- Fetch, decode and issue ----

  logic                                      redirect_valid, lsu_full;
  redirect_t                                 redirect;
  logic     [Warps-1:0]                      resume;
  logic     [Schedulers-1:0]                 issued_valid, issued_ready;
  issued_t  [Schedulers-1:0]                 issued;
  logic     [Schedulers-1:0][WritePorts-1:0] retired_valid;
  retired_t [Schedulers-1:0][WritePorts-1:0] retired;
  logic                                      read_valid, read_ready, front_fill_valid;
  line_read_t                                read;

  front_end #(
    .Schedulers(Schedulers), .Warps(Warps), .WriteEntries(WriteEntries), .RoundRobin(RoundRobin),
    .IcacheSets(IcacheSets), .IcacheWays(IcacheWays), .PrefetchLines(PrefetchLines),
    .Int32Lanes(Int32Lanes), .Fp32Lanes(Fp32Lanes), .Fp64Lanes(Fp64Lanes), .Fp16Lanes(Fp16Lanes),
    .ConvertLanes(ConvertLanes), .SfuLanes(SfuLanes), .IntHolds(IntHolds)
  ) u_front (
    .clk_i, .rst_ni,
    .start_valid_i   (start_valid_o), .start_i(start_o),
    .redirect_valid_i(redirect_valid), .redirect_i(redirect),
    .resume_i        (resume),
    .memory_full_i   (lsu_full || texture_full_i),
    .issued_valid_o  (issued_valid), .issued_ready_i(issued_ready), .issued_o(issued),
    .retired_valid_i (retired_valid), .retired_i(retired),
    .warp_done_o     (warp_done),
    .read_valid_o    (read_valid), .read_ready_i(read_ready), .read_o(read),
    .fill_valid_i    (front_fill_valid), .fill_i(reply_i), .fill_data_i(reply_data_i),
    .events_o        (events.front),
    .idle_o          (front_idle)
  );

  // ---- Operands and write-back ----

  logic       [Schedulers-1:0]                arithmetic_valid, arithmetic_ready;
  logic       [Schedulers-1:0]                service_valid, service_ready;
  operation_t [Schedulers-1:0]                arithmetic, service;
  operands_t  [Schedulers-1:0]                arithmetic_operands, service_operands;
  logic       [Schedulers-1:0][Datapaths-1:0] computed_valid, computed_ready;
  result_t    [Schedulers-1:0][Datapaths-1:0] computed;
  row_t       [Schedulers-1:0][Datapaths-1:0] computed_data;
  logic       [Schedulers-1:0]                bank_conflict, operands_idle;

  // The results of each service_unit_e, which go to the scheduler of their warp.
  logic    [ServiceUnits-1:0] served_valid, served_ready;
  logic    [ServiceUnits-1:0] served_here[Schedulers], served_taken[Schedulers];
  result_t [ServiceUnits-1:0] served;
  row_t    [ServiceUnits-1:0] served_data;

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    for (genvar i = 0; i < ServiceUnits; i++) begin : g_served
      assign served_here[s][i] = served_valid[i] && int'(served[i].ticket.warp) % Schedulers == s;
    end

    operand_stage #(
      .Schedulers(Schedulers), .Warps(Warps), .Registers(Registers), .Banks(Banks),
      .Collectors(Collectors)
    ) u_operands (
      .clk_i, .rst_ni,
      .start_valid_i        (start_valid_o && int'(start_o.warp) % Schedulers == s),
      .start_i              (start_o),
      .issued_valid_i       (issued_valid[s]),
      .issued_ready_o       (issued_ready[s]),
      .issued_i             (issued[s]),
      .arithmetic_valid_o   (arithmetic_valid[s]),
      .arithmetic_ready_i   (arithmetic_ready[s]),
      .arithmetic_o         (arithmetic[s]),
      .arithmetic_operands_o(arithmetic_operands[s]),
      .service_valid_o      (service_valid[s]),
      .service_ready_i      (service_ready[s]),
      .service_o            (service[s]),
      .service_operands_o   (service_operands[s]),
      .result_valid_i       ({served_here[s], computed_valid[s]}),
      .result_ready_o       ({served_taken[s], computed_ready[s]}),
      .result_i             ({served, computed[s]}),
      .result_data_i        ({served_data, computed_data[s]}),
      .retired_valid_o      (retired_valid[s]),
      .retired_o            (retired[s]),
      .written_valid_o      (written_valid_o[s]),
      .written_o            (written_o[s]),
      .written_data_o       (written_data_o[s]),
      .bank_conflict_o      (bank_conflict[s]),
      .idle_o               (operands_idle[s])
    );
  end

  always_comb begin
    served_ready = '0;
    for (int s = 0; s < Schedulers; s++) served_ready |= served_here[s] & served_taken[s];
  end

  // ---- Arithmetic ----

  execute_stage #(
    .Schedulers(Schedulers),
    .Int32Lanes(Int32Lanes), .Int32Latency(Int32Latency),
    .Fp32Lanes(Fp32Lanes), .Fp32Latency(Fp32Latency),
    .Fp64Lanes(Fp64Lanes), .Fp64Latency(Fp64Latency),
    .Fp16Lanes(Fp16Lanes), .Fp16Latency(Fp16Latency),
    .ConvertLanes(ConvertLanes), .ConvertLatency(ConvertLatency),
    .SfuLanes(SfuLanes), .SfuLatency(SfuLatency)
  ) u_execute (
    .clk_i, .rst_ni,
    .operation_valid_i(arithmetic_valid), .operation_ready_o(arithmetic_ready),
    .operation_i      (arithmetic), .operands_i(arithmetic_operands),
    .result_valid_o   (computed_valid), .result_ready_i(computed_ready),
    .result_o         (computed), .result_data_o(computed_data),
    .idle_o           (execute_idle)
  );

  // ---- The two buses to the units that all schedulers share ----

  logic       memory_valid, memory_ready, lsu_ready, control_valid, control_ready, is_texture;
  operation_t memory, control;
  operands_t  memory_operands, control_operands;

  service_buses #(.Schedulers(Schedulers)) u_buses (
    .clk_i, .rst_ni,
    .service_valid_i(service_valid), .service_ready_o(service_ready),
    .service_i      (service), .service_operands_i(service_operands),
    .memory_valid_o (memory_valid), .memory_ready_i(memory_ready),
    .memory_o       (memory), .memory_operands_o(memory_operands),
    .control_valid_o(control_valid), .control_ready_i(control_ready),
    .control_o      (control), .control_operands_o(control_operands)
  );

  // ---- The texture port ----

  assign is_texture         = memory.action.target == TargetTexture;
  assign memory_ready       = is_texture ? texture_ready_i : lsu_ready;
  assign texture_valid_o    = memory_valid && is_texture;
  assign texture_o          = memory;
  assign texture_operands_o = memory_operands;

  assign served_valid[ByTexture] = texels_valid_i;
  assign served[ByTexture]       = texels_i;
  assign served_data[ByTexture]  = texels_data_i;
  assign texels_ready_o          = served_ready[ByTexture];

  wg_channel_checks #(.Width($bits(operation_t) + $bits(operands_t))) u_texture_checks (
    .clk_i, .rst_ni,
    .valid_i(texture_valid_o), .ready_i(texture_ready_i),
    .payload_i({texture_o, texture_operands_o})
  );

  wg_channel_checks #(.Width($bits(result_t) + $bits(row_t))) u_texels_checks (
    .clk_i, .rst_ni,
    .valid_i(texels_valid_i), .ready_i(texels_ready_o), .payload_i({texels_i, texels_data_i})
  );

  // ---- Control ----

  logic        spill_valid, spill_ready, spill_done, spill_overflow;
  spill_t      spill;
  spill_data_t spilled, filled;

  control_stage #(.Warps(Warps), .Blocks(Blocks)) u_control (
    .clk_i, .rst_ni, .time_i,
    .start_valid_i    (start_valid_o), .start_i(start_o),
    .operation_valid_i(control_valid), .operation_ready_o(control_ready),
    .operation_i      (control), .operands_i(control_operands),
    .result_valid_o   (served_valid[ByControl]), .result_ready_i(served_ready[ByControl]),
    .result_o         (served[ByControl]), .result_data_o(served_data[ByControl]),
    .redirect_valid_o (redirect_valid), .redirect_o(redirect),
    .resume_o         (resume),
    .spill_valid_o    (spill_valid), .spill_ready_i(spill_ready),
    .spill_o          (spill), .spill_data_o(spilled),
    .spill_done_i     (spill_done), .spill_overflow_i(spill_overflow), .spill_data_i(filled),
    .idle_o           (control_idle)
  );

  // ---- Memory ----

  logic          line_valid, line_ready, answer_valid, answer_ready;
  line_request_t line;
  cookie_t       answer;
  row_t          line_data, answer_data;
  logic          pass_valid, pass_ready, bank_valid, bank_ready, bank_is_for_setup;
  bank_request_t pass;
  row_t          pass_data;

  load_store_unit #(
    .Warps(Warps), .QueueEntries(QueueEntries), .LoadLatency(LoadLatency)
  ) u_load_store (
    .clk_i, .rst_ni,
    .mailbox_valid_o, .mailbox_ready_i, .mailbox_o,
    .access_valid_o, .access_o, .access_addresses_o, .access_data_o,
    .start_valid_i    (start_valid_o), .start_i(start_o),
    .operation_valid_i(memory_valid && !is_texture), .operation_ready_o(lsu_ready),
    .operation_i      (memory), .operands_i(memory_operands),
    .full_o           (lsu_full),
    .result_valid_o   (served_valid[ByLoadStore]), .result_ready_i(served_ready[ByLoadStore]),
    .result_o         (served[ByLoadStore]), .result_data_o(served_data[ByLoadStore]),
    .early_valid_o    (served_valid[ByEarlyLoad]), .early_ready_i(served_ready[ByEarlyLoad]),
    .early_o          (served[ByEarlyLoad]), .early_data_o(served_data[ByEarlyLoad]),
    .spill_valid_i    (spill_valid), .spill_ready_o(spill_ready),
    .spill_i          (spill), .spill_data_i(spilled),
    .spill_done_o     (spill_done), .spill_overflow_o(spill_overflow), .spill_data_o(filled),
    .line_valid_o     (line_valid), .line_ready_i(line_ready),
    .line_o           (line), .line_data_o(line_data),
    .answer_valid_i   (answer_valid), .answer_ready_o(answer_ready),
    .answer_i         (answer), .answer_data_i(answer_data),
    .bank_valid_o     (pass_valid), .bank_ready_i(pass_ready),
    .bank_o           (pass), .bank_data_o(pass_data), .bank_data_i(bank_words),
    .events_o         (events.lsu),
    .idle_o           (lsu_idle)
  );

  wg_arbiter #(.Inputs(2)) u_array_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i ({setup_valid, pass_valid}), .in_ready_o({setup_ready, pass_ready}),
    .out_valid_o(bank_valid), .out_ready_i(bank_ready), .choice_o(bank_is_for_setup)
  );

  logic            miss_valid, miss_ready, request_is_read, l1_fill_ready;
  memory_request_t miss;

  l1_cache #(.ArrayRows(ArrayRows), .L1Sets(L1Sets), .L1Ways(L1Ways), .Mshrs(Mshrs)) u_l1 (
    .clk_i, .rst_ni, .request_data_o, .reply_i, .reply_data_i,
    .start_valid_i  (start_valid_o), .start_i(start_o),
    .line_valid_i   (line_valid), .line_ready_o(line_ready),
    .line_i         (line), .line_data_i(line_data),
    .answer_valid_o (answer_valid), .answer_ready_i(answer_ready),
    .answer_o       (answer), .answer_data_o(answer_data),
    .bank_valid_i   (bank_valid), .bank_ready_o(bank_ready),
    .bank_i         (bank_is_for_setup ? setup : pass),
    .bank_data_i    (bank_is_for_setup ? setup_data : pass_data),
    .bank_data_o    (bank_words),
    .request_valid_o(miss_valid), .request_ready_i(miss_ready), .request_o(miss),
    .reply_valid_i  (reply_valid_i && reply_i.client == ClientL1), .reply_ready_o(l1_fill_ready),
    .events_o       (events.l1),
    .idle_o         (l1_idle)
  );

  // ---- The memory port ----

  wg_arbiter #(.Inputs(2)) u_request_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i ({read_valid, miss_valid}), .in_ready_o({read_ready, miss_ready}),
    .out_valid_o(request_valid_o), .out_ready_i(request_ready_i), .choice_o(request_is_read)
  );

  // A read has no row, so request_data_o is the L1's whoever has the port.
  memory_request_t front_read;

  assign front_read = '{op: MemoryRead, id: read.id, line: read.line, bytes: '1,
                        atomic: '0, owner: '0};
  assign request_o  = request_is_read ? front_read : miss;

  assign front_fill_valid = reply_valid_i && reply_i.client != ClientL1;
  assign reply_ready_o    = reply_i.client != ClientL1 || l1_fill_ready;

  wg_channel_checks #(.Width($bits(memory_request_t) + $bits(row_t))) u_request_checks (
    .clk_i, .rst_ni,
    .valid_i(request_valid_o), .ready_i(request_ready_i),
    .payload_i({request_o, request_o.op == MemoryRead ? row_t'(0) : request_data_o})
  );

  wg_channel_checks #(.Width($bits(memory_id_t) + $bits(row_t))) u_reply_checks (
    .clk_i, .rst_ni,
    .valid_i(reply_valid_i), .ready_i(reply_ready_o), .payload_i({reply_i, reply_data_i})
  );

  // ---- Counters and retirement ----

  assign events.issue          = (issued_valid & issued_ready) != '0;
  assign events.bank_conflict  = bank_conflict != '0;
  assign events.token_transfer = spill_valid && spill_ready;

  for (genvar i = 0; i < $bits(events_t); i++) begin : g_counter
    always_ff @(posedge clk_i)
      if (!rst_ni)        counters_o[i] <= '0;
      else if (events[i]) counters_o[i] <= counters_o[i] + 1'b1;
  end

  assign taken_valid_o = {control_valid && control_ready, memory_valid && memory_ready,
                          arithmetic_valid & arithmetic_ready};
  assign taken_o       = {control, memory, arithmetic};

  assign idle_o = blocks_idle && &operands_idle && execute_idle && control_idle && l1_idle &&
                  (lsu_idle && front_idle);
endmodule
