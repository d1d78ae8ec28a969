// The barriers of every block, and which of its warps have not exited.
//
// A barrier is looked up a clock or more before an arrival or a check changes it, and `released_o`
// is combinational from those. Each barrier is a word of RAM, which counts only while its bit of
// `in_use_q` is set: so a release, or a block's start, empties barriers without writing them.
module barrier_table
  import unit_pkg::*;
  import control_pkg::*;
#(
  parameter  int Warps     = 48, Blocks = 8,
  localparam int WarpBits  = Warps > 1 ? $clog2(Warps) : 1,
  localparam int BlockBits = Blocks > 1 ? $clog2(Blocks) : 1
) (
  input  logic                 clk_i, rst_ni,
  input  logic                 start_valid_i,
  input  logic [BlockBits-1:0] start_block_i,
  input  logic [WarpBits-1:0]  start_warp_i,
  input  logic                 start_first_i, start_last_i,  // of its block

  input  logic                 lookup_valid_i,
  input  logic [BlockBits-1:0] lookup_block_i,
  input  barrier_t             lookup_barrier_i,

  // At most one of three things happens, in the block that was looked up.
  input  logic [BlockBits-1:0] block_i,
  input  logic [WarpBits-1:0]  warp_i,
  input  logic                 exit_i,      // the warp has ended
  input  logic                 check_i,     // an exit may have completed the barrier
  input  logic                 arrive_i,    // the warp has come to the barrier
  input  arrival_t             arrival_i,
  output logic [Barriers-1:0]  in_use_o,    // the block's barriers at which a warp has arrived
  output logic [Warps-1:0]     released_o,  // the warps that waited, if it is now complete,
  output tally_t               tally_o      // and its votes
);
  typedef logic [Warps-1:0] warps_t;  // a set, by the warps' places in the SM

  typedef struct packed {
    warps_t      arrived, waiting;
    warp_count_t count;    // of those that have arrived
    logic        for_all;  // it expects every warp that has not exited. The last arrival decides.
    tally_t      tally;
  } entry_t;

  // ---- Blocks ----
  warps_t              live_q[Blocks], live;
  logic [Barriers-1:0] in_use_q[Blocks];
  logic [Blocks-1:0]   all_started_q;  // the first warps may reach a barrier before the last starts

  assign live     = live_q[block_i];
  assign in_use_o = in_use_q[block_i];

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      live_q <= '{default: '0};
    end else begin
      if (exit_i)        live_q[block_i][warp_i]             <= 1'b0;
      if (start_valid_i) live_q[start_block_i][start_warp_i] <= 1'b1;
    end

  always_ff @(posedge clk_i) if (start_valid_i) all_started_q[start_block_i] <= start_last_i;

  // ---- The barrier, before and after an arrival ----
  barrier_t barrier_q;
  entry_t   stored, entry, entry_d;
  warps_t   warp;

  always_ff @(posedge clk_i) if (lookup_valid_i) barrier_q <= lookup_barrier_i;

  wg_write_first_ram #(.Depth(2 ** BlockBits * Barriers), .Width($bits(entry_t))) u_entries (
    .clk_i, .write_i(arrive_i), .write_address_i({block_i, barrier_q}), .write_data_i(entry_d),
    .read_i(lookup_valid_i), .read_address_i({lookup_block_i, lookup_barrier_i}),
    .read_data_o(stored)
  );

  assign entry = in_use_o[barrier_q] ? stored : '0;
  assign warp  = warps_t'(1) << warp_i;

  // A warp that arrives twice counts once, but votes twice.
  always_comb begin
    entry_d = entry;
    if (arrive_i) begin
      entry_d.arrived           = entry.arrived | warp;
      entry_d.waiting           = arrival_i.waits ? entry.waiting | warp : entry.waiting;
      entry_d.count             = entry.arrived[warp_i] ? entry.count : entry.count + 1'b1;
      entry_d.for_all           = arrival_i.expected == '0;
      entry_d.tally.any_against = entry.tally.any_against || arrival_i.any_against;
      entry_d.tally.in_favour   = entry.tally.in_favour + word_t'(arrival_i.in_favour);
    end
  end

  // ---- Release ----
  logic has_all, has_enough, is_complete;

  assign has_all     = all_started_q[block_i] && (live & ~entry_d.arrived) == '0;
  assign has_enough  = arrive_i && entry_d.count >= arrival_i.expected;
  assign is_complete = (arrive_i || check_i) && (entry_d.for_all ? has_all : has_enough);
  assign released_o  = is_complete ? entry_d.waiting : '0;
  assign tally_o     = entry_d.tally;

  always_ff @(posedge clk_i) begin
    if (arrive_i || is_complete)        in_use_q[block_i][barrier_q] <= !is_complete;
    if (start_valid_i && start_first_i) in_use_q[start_block_i]      <= '0;
  end

`ifndef SYNTHESIS
  warps_t left_behind;
  assign left_behind = live_q[start_block_i];

  only_a_live_warp_arrives_or_exits: assert property (@(posedge clk_i) disable iff (!rst_ni)
    arrive_i || exit_i |-> live[warp_i]);
  a_waiting_warp_does_not_arrive_again: assert property (@(posedge clk_i) disable iff (!rst_ni)
    arrive_i |-> !entry.waiting[warp_i]);
  a_block_starts_in_an_empty_place: assert property (@(posedge clk_i) disable iff (!rst_ni)
    start_valid_i && start_first_i && !exit_i |-> left_behind == '0);
`endif
endmodule
