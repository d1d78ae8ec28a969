// Brings lines into a read-only cache. A job starts at the line that was looked up, and walks over
// the PrefetchLines that follow it, one a clock:
//
//   The line is       A warp that waits for it     A prefetch
//   there             is woken                     goes on
//   on its way        joins its MSHR               goes on
//   not there         takes an MSHR and a way, and the line is read; if either is lacking, it
//                     waits for a fill             ends
//
// Either kind waits for may_evict_i before it takes a way that holds a line. So a woken warp has
// its hit before its line can go, which is why every warp makes progress.
//
// An MSHR (miss status holding register) stands for one read, and has the warps to wake when it is
// answered. The ways of a set are replaced in turn.
module refill_unit
  import sm_pkg::*, front_pkg::*;
#(
  parameter  int      Warps = 48, Sets = 64, Ways = 8, PrefetchLines = 8, Mshrs = 16,
  parameter  client_e Client  = ClientInstructions,
  localparam int      SetBits = Sets > 1 ? $clog2(Sets) : 1,
  localparam int      WayBits = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic               clk_i, rst_ni,

  input  logic               job_valid_i,
  output logic               job_ready_o,
  input  lookup_t            job_i,
  output logic [Warps-1:0]   wake_o,

  // The tags of the line's set
  output logic               probe_o,
  output logic [SetBits-1:0] set_o,
  output line_name_t         name_o,
  input  logic [Ways-1:0]    valid_i, match_i,
  input  logic               may_evict_i,
  output logic               allocate_o,
  output logic [WayBits-1:0] victim_o,

  output logic               read_valid_o,
  input  logic               read_ready_i,
  output line_read_t         read_o,
  input  logic               fill_valid_i,
  input  memory_id_t         fill_i,
  output logic [SetBits-1:0] fill_set_o,
  output logic [WayBits-1:0] fill_way_o,

  output logic               miss_o,
  output logic               stuck_o  // it has a job, which makes no step in this clock
);
  typedef logic [WayBits-1:0]                         way_t;
  typedef logic [(Mshrs > 1 ? $clog2(Mshrs) : 1)-1:0] mshr_t;

  typedef struct packed {
    logic [SetBits-1:0] set_index;
    way_t               way;
  } place_t;

  typedef struct packed {
    lookup_t                              lookup;  // its index moves on
    logic [$clog2(PrefetchLines + 2)-1:0] walked;  // lines
  } job_t;

  job_t             job_d, job_q;
  logic             job_valid_q;
  way_t [Sets-1:0]  next_victim_q;
  logic [Mshrs-1:0] busy_q;
  place_t           places_q[Mshrs];
  logic [Warps-1:0] waiters_q[Mshrs];

  // ---- Where the line is, or would go; and whether a read for that place is under way ----

  logic             found, filling;
  way_t             found_way;
  place_t           place;
  logic [Mshrs-1:0] has_place, fills_place, lowest_free;
  mshr_t            mshr;

  assign probe_o  = job_valid_q;
  assign set_o    = SetBits'(job_q.lookup.index % line_index_t'(Sets));
  assign name_o   = '{base: job_q.lookup.segment.base, index: job_q.lookup.index};
  assign victim_o = next_victim_q[set_o];
  assign found    = match_i != '0;
  assign place    = '{set_index: set_o, way: found ? found_way : victim_o};
  assign filling  = fills_place != '0;

  for (genvar m = 0; m < Mshrs; m++) begin : g_mshr
    assign has_place[m] = places_q[m] == place;
  end

  assign fills_place = job_valid_q ? busy_q & has_place : '0;

  wg_encoder #(.Width(Ways)) u_way (.one_hot_i(match_i), .index_o(found_way));
  wg_priority_select #(.Width(Mshrs)) u_free (.request_i(~busy_q), .grant_o(lowest_free));
  wg_encoder #(.Width(Mshrs)) u_mshr (
    .one_hot_i(found ? fills_place : lowest_free), .index_o(mshr)
  );

  // ---- One step of the job. A fill has the MSHRs to itself for its clock. ----

  logic             active, lacks_room, may_allocate, joins, gives_up, steps, ends, has_waiters;
  logic [Warps-1:0] waiter, waiters_d;

  assign active       = job_valid_q && !fill_valid_i;
  assign lacks_room   = filling || &busy_q;
  assign may_allocate = !lacks_room && !read_valid_o && (may_evict_i || !valid_i[victim_o]);
  assign allocate_o   = active && !found && may_allocate;
  assign joins        = active && found && filling && job_q.lookup.waits;
  assign gives_up     = active && !found && lacks_room && !job_q.lookup.waits;
  assign steps        = active && (found || may_allocate);

  assign waiter      = Warps'(job_q.lookup.waits) << job_q.lookup.waiter;
  assign has_waiters = joins && waiters_q[mshr] != '0;
  assign waiters_d   = joins ? waiters_q[mshr] | waiter : waiter;
  assign miss_o      = (allocate_o || joins) && job_q.lookup.waits && !has_waiters;

  // The first warp to wait for a line has done its prefetching.
  assign ends = has_waiters || int'(job_q.walked) == PrefetchLines ||
                job_q.lookup.index >= job_q.lookup.segment.last;

  assign job_ready_o = !job_valid_q || gives_up || (steps && ends);

  always_comb
    if (job_ready_o) begin
      job_d = '{lookup: job_i, walked: '0};
    end else begin
      job_d              = job_q;
      job_d.lookup.waits = 1'b0;
      job_d.lookup.index = job_q.lookup.index + 1'b1;
      job_d.walked       = job_q.walked + 1'b1;
    end

  always_ff @(posedge clk_i)
    if (!rst_ni)          job_valid_q <= 1'b0;
    else if (job_ready_o) job_valid_q <= job_valid_i;

  always_ff @(posedge clk_i) if (job_ready_o ? job_valid_i : steps) job_q <= job_d;

  always_ff @(posedge clk_i) if (allocate_o) places_q[mshr] <= place;
  always_ff @(posedge clk_i) if (allocate_o || joins) waiters_q[mshr] <= waiters_d;

  always_ff @(posedge clk_i)
    if (!rst_ni)         next_victim_q        <= '0;
    else if (allocate_o) next_victim_q[set_o] <= int'(victim_o) == Ways - 1 ? '0 : victim_o + 1'b1;

  // ---- Reads and fills ----

  line_read_t read_d;
  mshr_t      filled;

  assign read_d = '{id:   '{client: Client, index: $bits(fill_i.index)'(mshr)},
                    line: name_o.base + line_t'(name_o.index)};

  always_ff @(posedge clk_i)
    if (!rst_ni)           read_valid_o <= 1'b0;
    else if (allocate_o)   read_valid_o <= 1'b1;
    else if (read_ready_i) read_valid_o <= 1'b0;

  always_ff @(posedge clk_i) if (allocate_o) read_o <= read_d;

  assign filled                   = mshr_t'(fill_i.index);
  assign {fill_set_o, fill_way_o} = places_q[filled];

  always_ff @(posedge clk_i)
    if (!rst_ni)           busy_q         <= '0;
    else if (fill_valid_i) busy_q[filled] <= 1'b0;
    else if (allocate_o)   busy_q[mshr]   <= 1'b1;

  always_comb
    if (fill_valid_i)                     wake_o = waiters_q[filled];
    else if (active && found && !filling) wake_o = waiter;
    else                                  wake_o = '0;

  assign stuck_o = job_valid_q && !steps && !gives_up;

`ifndef SYNTHESIS
  a_fill_answers_a_read: assert property (@(posedge clk_i) disable iff (!rst_ni)
    fill_valid_i |-> fill_i.client == Client && int'(fill_i.index) < Mshrs && busy_q[filled]);
  a_place_has_one_read: assert property (@(posedge clk_i) disable iff (!rst_ni)
    job_valid_q |-> $onehot0(fills_place));
`endif
endmodule
