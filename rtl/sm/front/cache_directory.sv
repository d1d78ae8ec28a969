// All of a read-only cache but its data. It says within the clock whether and where each
// scheduler's look-up hits; a line's index, modulo Sets, is its set.
//
//   look-ups ─▶ directory_tags ───────────────────▶ hit
//                  │ a miss, or a line's first use       ▲ probe, allocate, fill
//                  └─▶ a queue for each scheduler ─▶ refill_unit ◀─▶ memory
//
// A warp that misses is woken when its line has come, and must then look it up again.
module cache_directory
  import sm_pkg::*, front_pkg::*;
#(
  parameter  int      Schedulers = 2, Warps = 48,
  parameter  int      Sets = 64, Ways = 8, PrefetchLines = 8, Mshrs = 16,
  parameter  client_e Client  = ClientInstructions,
  localparam int      SetBits = Sets > 1 ? $clog2(Sets) : 1,
  localparam int      WayBits = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic                  clk_i, rst_ni,
  input  logic                  invalidate_i,

  input  logic [Schedulers-1:0] lookup_valid_i,
  input  lookup_t               lookup_i[Schedulers],
  output logic [SetBits-1:0]    set_o[Schedulers],
  output logic [Ways-1:0]       hit_o[Schedulers],  // one way, or none
  output logic [Warps-1:0]      wake_o,

  output logic                  read_valid_o,
  input  logic                  read_ready_i,
  output line_read_t            read_o,
  input  logic                  fill_valid_i,
  input  memory_id_t            fill_i,
  output logic [SetBits-1:0]    fill_set_o,  // where its data belongs
  output logic [WayBits-1:0]    fill_way_o,

  output logic                  miss_o,      // for one clock: a line gets its first waiting warp
  output logic                  idle_o       // but for this clock's look-ups
);
  // ---- Tags. The refill unit has the port after the schedulers'. ----

  localparam int Probe = Schedulers;

  typedef logic [Ways-1:0] ways_t;

  logic [SetBits-1:0]    set[Probe+1];
  line_name_t            name[Probe+1];
  ways_t                 valid[Probe+1], match[Probe+1], filling[Probe+1], unused[Probe+1];
  logic [Schedulers-1:0] queued;
  logic                  probe_valid, allocate;
  logic [WayBits-1:0]    victim;

  directory_tags #(.Sets(Sets), .Ways(Ways), .Lookups(Probe + 1)) u_tags (
    .clk_i, .rst_ni, .invalidate_i,
    .lookup_valid_i({probe_valid, lookup_valid_i}), .set_i(set), .name_i(name),
    .match_o       (match), .valid_o(valid), .filling_o(filling), .unused_o(unused),
    .use_i         ({1'b0, queued}),
    .allocate_i    (allocate), .victim_i(victim),
    .fill_i        (fill_valid_i), .fill_set_i(fill_set_o), .fill_way_i(fill_way_o)
  );

  // ---- Look-ups, and the queues of those that need the refill unit ----

  // Every warp may be waiting in its queue. Those that only prefetch are dropped from a long one.
  localparam int MostHints  = 2;
  localparam int QueueDepth = Warps / Schedulers + MostHints;

  logic [Schedulers-1:0] job_valid, job_ready, queue_has_room;
  lookup_t               jobs[Schedulers];

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    logic                              prefetches;
    lookup_t                           job;
    logic [$clog2(QueueDepth + 1)-1:0] count;

    assign set[s]   = SetBits'(lookup_i[s].index % line_index_t'(Sets));
    assign set_o[s] = set[s];
    assign name[s]  = '{base: lookup_i[s].segment.base, index: lookup_i[s].index};
    assign hit_o[s] = match[s] & ~filling[s];

    always_comb begin
      job       = lookup_i[s];
      job.waits = lookup_i[s].waits && hit_o[s] == '0;
    end

    assign prefetches = match[s] == '0 || (match[s] & unused[s]) != '0;
    assign queued[s]  = lookup_valid_i[s] && (job.waits || (prefetches && int'(count) < MostHints));

    wg_fifo #(.Depth(QueueDepth), .Width($bits(lookup_t))) u_queue (
      .clk_i, .rst_ni, .count_o(count),
      .in_valid_i (queued[s]), .in_ready_o(queue_has_room[s]), .in_i(job),
      .out_valid_o(job_valid[s]), .out_ready_i(job_ready[s]), .out_o(jobs[s])
    );
  end

  // ---- Progress: nothing is evicted until each warp that was woken has had its hit ----

  logic [Warps-1:0] woken_q, retried;

  always_comb begin
    retried = '0;
    for (int s = 0; s < Schedulers; s++) begin
      if (lookup_valid_i[s] && lookup_i[s].waits) retried |= Warps'(1) << lookup_i[s].waiter;
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni)                       woken_q <= '0;
    else if ((woken_q | wake_o) != '0) woken_q <= (woken_q & ~retried) | wake_o;

  // ---- Refill ----

  localparam int SchedulerBits = Schedulers > 1 ? $clog2(Schedulers) : 1;

  logic                     next_valid, next_ready, refill_stuck;
  logic [SchedulerBits-1:0] next;

  // Against the rule of a channel, this valid waits for ready, so a job is chosen only in the clock
  // in which it is taken. That is safe because the refill unit's ready does not depend on valid.
  wg_arbiter #(.Inputs(Schedulers)) u_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i (next_ready ? job_valid : '0), .in_ready_o(job_ready),
    .out_valid_o(next_valid), .out_ready_i(next_ready), .choice_o(next)
  );

  refill_unit #(
    .Warps(Warps), .Sets(Sets), .Ways(Ways), .PrefetchLines(PrefetchLines), .Mshrs(Mshrs),
    .Client(Client)
  ) u_refill (
    .clk_i, .rst_ni, .wake_o, .miss_o, .read_valid_o, .read_ready_i, .read_o,
    .fill_valid_i, .fill_i, .fill_set_o, .fill_way_o,
    .job_valid_i(next_valid), .job_ready_o(next_ready), .job_i(jobs[next]),
    .probe_o    (probe_valid), .set_o(set[Probe]), .name_o(name[Probe]),
    .valid_i    (valid[Probe]), .match_i(match[Probe]),
    .may_evict_i(woken_q == '0), .allocate_o(allocate), .victim_o(victim),
    .stuck_o    (refill_stuck)
  );

  // A job that was stuck in a clock in which nothing happened stays so until something does.
  logic quiet, stuck_d, stuck_q;

  assign quiet   = !invalidate_i && !fill_valid_i && !read_valid_o;
  assign stuck_d = quiet && refill_stuck && lookup_valid_i == '0;
  assign idle_o  = quiet && (stuck_q || (!probe_valid && job_valid == '0));

  always_ff @(posedge clk_i) stuck_q <= rst_ni && stuck_d;

`ifndef SYNTHESIS
  for (genvar s = 0; s < Schedulers; s++) begin : g_rules
    ways_t ways;
    assign ways = match[s];

    a_line_is_in_one_way: assert property (@(posedge clk_i) disable iff (!rst_ni)
      lookup_valid_i[s] |-> $onehot0(ways));
    a_queue_never_overflows: assert property (@(posedge clk_i) disable iff (!rst_ni)
      queued[s] |-> queue_has_room[s]);
  end
`endif
endmodule
