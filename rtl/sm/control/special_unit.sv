// S2R, which reads a special register; and the instructions that do nothing.
// Latency 4, one a clock. The whole pipeline stalls while its queue is full.
//   S1  read what the warp was told at its start
//   S2  choose the value, if all lanes share it; step along x to each lane's thread
//   S3  step along y and z
//   S4  a queue; then one result for each word
module special_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
#(
  parameter  int Warps    = 48,
  localparam int WarpBits = Warps > 1 ? $clog2(Warps) : 1
) (
  input  logic       clk_i, rst_ni,
  input  time_t      time_i,
  input  logic       start_valid_i,
  input  start_t     start_i,
  input  logic       operation_valid_i,
  output logic       operation_ready_o,
  input  operation_t operation_i,
  output logic       result_valid_o,
  input  logic       result_ready_i,
  output result_t    result_o,
  output row_t       result_data_o,
  output logic       idle_o
);
  typedef logic [$clog2(WarpSize):0] steps_t;

  // ---- A warp starts: its first thread is 32 further on than the last warp's ----

  typedef struct packed {
    word_t [2:0] block_id;
    word_t       grid_id;
    logic [7:0]  sm_id, sms;
    threads_t    size_y, size_x;
    thread_id_t  first;
  } identity_t;

  identity_t  identity, s1_identity_q;
  thread_id_t following;
  threads_t   next_x, next_x_q, next_y, y_q, z_q;
  steps_t     x_wraps, x_wraps_q, y_wraps;

  axis_step u_next_x (.size_i(identity.size_x), .from_i(identity.first.x),
                      .steps_i(steps_t'(WarpSize)), .to_o(next_x), .wraps_o(x_wraps));
  axis_step u_next_y (.size_i(start_i.launch.block_size.y), .from_i(y_q),
                      .steps_i(x_wraps_q), .to_o(next_y), .wraps_o(y_wraps));

  assign following = '{x: next_x_q, y: next_y, z: z_q + threads_t'(y_wraps)};

  assign identity = '{
    block_id: start_i.launch.block_id,     grid_id: start_i.launch.grid_id,
    sm_id:    start_i.launch.sm_id,        sms:     start_i.launch.sms,
    size_y:   start_i.launch.block_size.y, size_x:  start_i.launch.block_size.x,
    first:    start_i.index == '0 ? '0 : following
  };

  always_ff @(posedge clk_i)
    if (start_valid_i) begin
      {next_x_q, x_wraps_q} <= {next_x, x_wraps};
      {y_q, z_q}            <= {identity.first.y, identity.first.z};
    end

  // ---- S1 ----

  typedef struct packed {
    ticket_t           ticket;
    special_register_e which;
  } request_t;

  logic       advance;
  logic [3:1] valid_q;
  request_t   s1_q;

  assign operation_ready_o = advance;

  wg_ram #(.Depth(Warps), .Width($bits(identity_t))) u_identities (
    .clk_i,
    .write_i(start_valid_i), .write_address_i(WarpBits'(start_i.warp)),
    .write_data_i(identity),
    .read_i(advance && operation_valid_i), .read_address_i(WarpBits'(operation_i.ticket.warp)),
    .read_data_o(s1_identity_q)
  );

  always_ff @(posedge clk_i)
    if (advance && operation_valid_i) begin
      s1_q <= '{operation_i.ticket, special_register_e'(operation_i.action.immediate)};
    end

  // ---- S2 ----

  typedef struct packed {
    request_t request;
    dword_t   uniform;
  } value_t;

  value_t   s2_d, s2_q;
  threads_t s2_x_d[WarpSize], s2_x_q[WarpSize], s2_size_q, s2_y_q, s2_z_q;
  steps_t   s2_wraps_d[WarpSize], s2_wraps_q[WarpSize];

  always_comb begin
    s2_d.request = s1_q;
    case (s1_q.which)
      SpecialBlockX:      s2_d.uniform = dword_t'(s1_identity_q.block_id[0]);
      SpecialBlockY:      s2_d.uniform = dword_t'(s1_identity_q.block_id[1]);
      SpecialBlockZ:      s2_d.uniform = dword_t'(s1_identity_q.block_id[2]);
      SpecialWarpSlot:    s2_d.uniform = dword_t'(s1_q.ticket.warp);
      SpecialWarpSlots:   s2_d.uniform = dword_t'(Warps);
      SpecialSm:          s2_d.uniform = dword_t'(s1_identity_q.sm_id);
      SpecialSms:         s2_d.uniform = dword_t'(s1_identity_q.sms);
      SpecialGrid:        s2_d.uniform = dword_t'(s1_identity_q.grid_id) + 1'b1;  // from 1
      SpecialActiveMask:  s2_d.uniform = dword_t'(s1_q.ticket.lanes);
      SpecialClock:       s2_d.uniform = time_i.clock;
      SpecialNanoseconds: s2_d.uniform = time_i.nanoseconds;
      default:            s2_d.uniform = '0;
    endcase
  end

  for (genvar l = 0; l < WarpSize; l++) begin : g_x
    axis_step u_step (.size_i(s1_identity_q.size_x), .from_i(s1_identity_q.first.x),
                      .steps_i(steps_t'(l)), .to_o(s2_x_d[l]), .wraps_o(s2_wraps_d[l]));
  end

  always_ff @(posedge clk_i) if (advance && valid_q[1]) s2_q <= s2_d;

  always_ff @(posedge clk_i)
    if (advance && valid_q[1] && s1_q.which <= SpecialTidZ) begin
      s2_x_q     <= s2_x_d;
      s2_wraps_q <= s2_wraps_d;
      s2_size_q  <= s1_identity_q.size_y;
      s2_y_q     <= s1_identity_q.first.y;
      s2_z_q     <= s1_identity_q.first.z;
    end

  // ---- S3 ----

  value_t                  s3_q, s4_q;
  threads_t [WarpSize-1:0] s3_ids_d, s3_ids_q, s4_ids_q;

  for (genvar l = 0; l < WarpSize; l++) begin : g_y
    threads_t y;
    steps_t   wraps;

    axis_step u_step (.size_i(s2_size_q), .from_i(s2_y_q), .steps_i(s2_wraps_q[l]),
                      .to_o(y), .wraps_o(wraps));

    assign s3_ids_d[l] = s2_q.request.which == SpecialTidX ? s2_x_q[l] :
                         s2_q.request.which == SpecialTidY ? y : s2_z_q + threads_t'(wraps);
  end

  always_ff @(posedge clk_i) if (advance && valid_q[2]) s3_q <= s2_q;

  always_ff @(posedge clk_i)
    if (advance && valid_q[2] && s2_q.request.which <= SpecialTidZ) s3_ids_q <= s3_ids_d;

  // ---- S4 ----

  logic       upper_q;  // the first word of a pair has gone
  logic [1:0] unused_count;

  wg_fifo #(.Depth(2), .Width($bits(value_t) + $bits(s3_ids_q))) u_queue (
    .clk_i, .rst_ni, .count_o(unused_count),
    .in_valid_i (valid_q[3]), .in_ready_o(advance), .in_i({s3_q, s3_ids_q}),
    .out_valid_o(result_valid_o), .out_ready_i(result_ready_i && result_o.last),
    .out_o      ({s4_q, s4_ids_q})
  );

  always_comb begin
    result_o      = only_result(s4_q.request.ticket, '0, FaultNone);
    result_o.word = {1'b0, upper_q};
    result_o.last = upper_q || s4_q.request.ticket.words < 2;
  end

  for (genvar l = 0; l < WarpSize; l++) begin : g_value
    localparam lanes_t Self = lanes_t'(1) << l, Below = Self - 1'b1;

    word_t low;

    always_comb begin
      case (s4_q.request.which)
        SpecialTidX, SpecialTidY, SpecialTidZ: low = word_t'(s4_ids_q[l]);
        SpecialLane:                           low = word_t'(l);
        SpecialLaneMaskEq:                     low = Self;
        SpecialLaneMaskLt:                     low = Below;
        SpecialLaneMaskLe:                     low = Below | Self;
        SpecialLaneMaskGt:                     low = ~(Below | Self);
        SpecialLaneMaskGe:                     low = ~Below;
        default:                               low = s4_q.uniform[0+:WordBits];
      endcase
    end

    assign result_data_o[l] = upper_q ? s4_q.uniform[WordBits+:WordBits] : low;
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {valid_q, upper_q} <= '0;
    end else begin
      if (advance)                          valid_q <= {valid_q[2:1], operation_valid_i};
      if (result_valid_o && result_ready_i) upper_q <= !result_o.last;
    end

  assign idle_o = valid_q == '0 && !result_valid_o;

  logic unused_fields;
  assign unused_fields = ^{start_i, operation_i};

  wg_channel_checks #(.Width($bits(result_t))) u_result_checks (
    .clk_i, .rst_ni, .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i(result_o)
  );
endmodule
