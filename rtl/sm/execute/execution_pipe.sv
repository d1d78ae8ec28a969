// A datapath with what it needs to serve whole warps by valid and ready. One scheduler uses it, or
// several take turns.
//
//   operation ─▶ arbiter ─▶│ operands ─▶ datapath ─▶│ gathered ─▶ result_queue ─▶ result
//                   └──────────────────── ticket ───────────────────▲ (one for each scheduler)
//
// A warp goes through in 32 / Lanes beats: the operands shift down by Lanes after each, and the
// results shift in from above. A datapath cannot stall, so an operation is taken only when its
// queue has room for the result.
module execution_pipe
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
#(
  parameter target_e Target  = TargetFp32,
  parameter int      Lanes   = 32,
  parameter int      Latency = 9,  // from issue to a dependent issue, or as soon after as can be
  parameter int      Clients = 1
) (
  input  logic                     clk_i, rst_ni,
  input  logic       [Clients-1:0] operation_valid_i,
  output logic       [Clients-1:0] operation_ready_o,
  input  operation_t [Clients-1:0] operation_i,
  input  operands_t  [Clients-1:0] operands_i,
  output logic       [Clients-1:0] result_valid_o,
  input  logic       [Clients-1:0] result_ready_i,
  output result_t    [Clients-1:0] result_o,
  output row_t       [Clients-1:0] result_data_o,
  output logic                     idle_o
);
  localparam int Beats = WarpSize / Lanes;
  localparam int Words = has_pairs(Target) ? 2 : 1;

  if (Beats * Lanes != WarpSize) begin : g_impossible
    $error("execution_pipe: Lanes must divide a warp");
  end

  typedef logic [(Clients > 1 ? $clog2(Clients) : 1)-1:0] client_t;

  // What the datapath carries beside a beat.
  typedef struct packed {
    client_t client;
    logic    last;
  } beat_t;

  // ---- Take an operation, and feed it in ----

  logic [Clients-1:0] has_room, idle;
  logic [Beats-1:0]   beats_q;  // one bit for each that is left
  logic               offered, free;
  client_t            client, client_q;
  op_e                op_q;
  mods_t              mods_q;
  lanes_t             lanes_q, p_q;
  operands_t          operands_q;

  assign free = (beats_q >> 1) == '0;

  wg_arbiter #(.Inputs(Clients)) u_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i (operation_valid_i & has_room), .in_ready_o(operation_ready_o),
    .out_valid_o(offered), .out_ready_i(free), .choice_o(client)
  );

  always_ff @(posedge clk_i)
    if (!rst_ni) beats_q <= '0;
    else         beats_q <= offered && free ? '1 : beats_q >> 1;

  always_ff @(posedge clk_i)
    if (!free) begin
      operands_q <= operands_q >> Lanes * WordBits;
      lanes_q    <= lanes_q >> Lanes;
      p_q        <= p_q >> Lanes;
    end else if (offered) begin
      operands_q <= operands_i[client];
      lanes_q    <= operation_i[client].ticket.lanes;
      p_q        <= operation_i[client].p;
      op_q       <= operation_i[client].action.op;
      mods_q     <= operation_i[client].action.mods;
      client_q   <= client;
    end

  // ---- Compute ----

  logic                   computed;
  tag_t                   tag;
  beat_t                  beat;
  word_t [1:0][Lanes-1:0] d;
  logic       [Lanes-1:0] p;

  datapath #(.Target(Target), .Lanes(Lanes)) u_datapath (
    .clk_i, .rst_ni,
    .valid_i (beats_q[0]),
    .op_i    (op_q),
    .mods_i  (mods_q),
    .tag_i   (tag_t'({client_q, free})),
    .active_i(lanes_q[Lanes-1:0]),
    .a_i     ({operands_q.a[1][Lanes-1:0], operands_q.a[0][Lanes-1:0]}),
    .b_i     ({operands_q.b[1][Lanes-1:0], operands_q.b[0][Lanes-1:0]}),
    .c_i     ({operands_q.c[1][Lanes-1:0], operands_q.c[0][Lanes-1:0]}),
    .p_i     (p_q[Lanes-1:0]),
    .valid_o (computed),
    .tag_o   (tag),
    .d_o     (d),
    .p_o     (p)
  );

  assign beat = beat_t'(tag);

  // ---- Gather the beats ----

  row_t [Words-1:0] rows;
  lanes_t           predicate;

  if (Beats == 1) begin : g_whole
    assign {rows, predicate} = {d[Words-1:0], p};
  end else begin : g_beats
    word_t [Words-1:0][WarpSize-1:Lanes] earlier_q;
    logic             [WarpSize-1:Lanes] earlier_p_q;

    assign predicate = {p, earlier_p_q};

    always_ff @(posedge clk_i) if (computed) earlier_p_q <= predicate[WarpSize-1:Lanes];

    for (genvar w = 0; w < Words; w++) begin : g_word
      assign rows[w] = {d[w], earlier_q[w]};

      always_ff @(posedge clk_i) if (computed) earlier_q[w] <= rows[w][WarpSize-1:Lanes];
    end
  end

  localparam int Wait = Latency > ClocksOutsideUnit + 1 ? Latency - ClocksOutsideUnit : 1;

  // Room for all that start, at the full rate, before the first of them leaves, and for one more.
  localparam int Spare = 4;  // clocks by which a datapath or write-back may be later than Wait
  localparam int Depth = (Wait + Spare) / Beats + 2;

  for (genvar c = 0; c < Clients; c++) begin : g_client
    result_queue #(.Words(Words), .Wait(Wait), .Depth(Depth)) u_queue (
      .clk_i, .rst_ni,
      .ticket_valid_i(operation_ready_o[c]),
      .ticket_ready_o(has_room[c]),
      .ticket_i      (operation_i[c].ticket),
      .rows_valid_i  (computed && beat.last && beat.client == client_t'(c)),
      .rows_i        (rows),
      .predicate_i   (predicate),
      .result_valid_o(result_valid_o[c]),
      .result_ready_i(result_ready_i[c]),
      .result_o      (result_o[c]),
      .result_data_o (result_data_o[c]),
      .idle_o        (idle[c])
    );
  end

  assign idle_o = &idle;

  logic unused_fields;
  assign unused_fields = ^{operation_i, tag, d};
endmodule
