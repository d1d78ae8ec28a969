// The table of requests that wait for data from the L2, and the stage that serves the replies.
//
// The first `Mshrs` entries are the miss status holding registers (MSHRs): each stands for a line
// in flight, and holds the load that missed. The others are targets. A target holds an uncached
// load, an atomic, or a later load of a line in flight, which is linked to the end of its list.
//
//   reply's id ─▶ MSHR ─next─▶ target ─next─▶ target
//                  └────────── last ───────────▲
//
// A reply is kept in a register while its list is answered from there, one load a clock. So no load
// needs the line's way, which may be taken from it at any time. That only detaches the MSHR: its
// reply then fills nothing. An attached one fills the line in the clock after it comes.
module l1_mshrs
  import sm_pkg::*;
  import l1_pkg::*;
#(
  parameter int Mshrs     = 64,
  parameter int PlaceBits = 9    // of a line's set and way
) (
  input  logic                 clk_i, rst_ni,

  // A request takes an entry.
  output logic                 mshr_free_o, target_free_o,
  input  logic                 take_mshr_i, take_target_i,
  output entry_t               entry_o,
  input  cookie_t              cookie_i,
  input  logic [PlaceBits-1:0] place_i,
  input  logic                 is_atomic_i,  // its reply also acknowledges a write
  input  epoch_t               epoch_i,

  input  entry_t               mshr_i,
  input  logic                 merge_i,      // the target that is taken joins that MSHR
  input  logic                 detach_i,
  input  logic                 detach_all_i,

  input  logic                 reply_valid_i,
  output logic                 reply_ready_o,
  input  id_t                  reply_i,
  input  row_t                 reply_data_i,

  // What a reply does. Its row serves both the fill and the answers.
  output row_t                 data_o,
  output logic                 fill_o,
  output logic [PlaceBits-1:0] fill_place_o,
  output logic                 acknowledge_o,
  output epoch_t               acknowledged_o,
  output logic                 answer_valid_o,
  input  logic                 answer_ready_i,
  output cookie_t              answer_o,

  output logic                 idle_o
);
  typedef logic [(Mshrs > 1 ? $clog2(Mshrs) : 1)-1:0] mshr_t;

  typedef struct packed {
    logic [PlaceBits-1:0] place;
    logic                 is_atomic;
    epoch_t               epoch;
    cookie_t              cookie;
  } waiter_t;

  function automatic logic is_mshr(entry_t entry);
    return entry < entry_t'(Mshrs);
  endfunction

  // ---- The table ----

  entry_t           free_mshr, free_target;
  logic [Mshrs-1:0] attached_q;
  entry_t           last_q[Mshrs];
  mshr_t            extended;       // whose list gets a new end
  waiter_t          waiter_d, waiter;
  logic             read;
  entry_t           read_entry, next;

  assign entry_o  = take_mshr_i ? free_mshr : free_target;
  assign extended = mshr_t'(take_mshr_i ? free_mshr : mshr_i);
  assign waiter_d = '{place: place_i, is_atomic: is_atomic_i, epoch: epoch_i, cookie: cookie_i};

  wg_ram #(.Depth(WaiterEntries), .Width($bits(waiter_t))) u_waiters (
    .clk_i,
    .write_i(take_mshr_i || take_target_i), .write_address_i(entry_o), .write_data_i(waiter_d),
    .read_i (read), .read_address_i(read_entry), .read_data_o(waiter)
  );

  // A load may merge in the very clock in which the reply comes.
  l1_forwarding_ram #(.Depth(WaiterEntries), .Width($bits(entry_t))) u_links (
    .clk_i,
    .write_i(merge_i), .write_address_i(last_q[mshr_t'(mshr_i)]), .write_data_i(free_target),
    .read_i (read), .read_address_i(read_entry), .read_data_o(next)
  );

  always_ff @(posedge clk_i) if (take_mshr_i || merge_i) last_q[extended] <= entry_o;

  always_ff @(posedge clk_i)
    if (detach_all_i) begin
      attached_q <= '0;
    end else begin
      if (detach_i)    attached_q[mshr_t'(mshr_i)]    <= 1'b0;
      if (take_mshr_i) attached_q[mshr_t'(free_mshr)] <= 1'b1;
    end

  // ---- The reply ----

  id_t    reply_q;
  logic   fresh_q;    // it came in the last clock
  entry_t current_q;  // the entry that is being answered
  logic   accept, is_line, answered, is_last, advance, finish;

  assign is_line  = is_mshr(reply_q.number);
  assign is_last  = !is_line || current_q == last_q[mshr_t'(reply_q.number)];
  assign answered = answer_valid_o && answer_ready_i;
  assign advance  = answered && !is_last;
  assign finish   = answered && is_last;

  // No fill follows another at once, so that shared memory gets to write too.
  assign reply_ready_o = (!answer_valid_o || finish) && !fill_o;
  assign accept        = reply_valid_i && reply_ready_o;
  assign read          = advance || (accept && reply_i.brings_data);
  assign read_entry    = advance ? next : reply_i.number;

  always_ff @(posedge clk_i) if (accept)                        reply_q   <= reply_i;
  always_ff @(posedge clk_i) if (accept && reply_i.brings_data) data_o    <= reply_data_i;
  always_ff @(posedge clk_i) if (read)                          current_q <= read_entry;

  always_ff @(posedge clk_i)
    if (!rst_ni) {fresh_q, answer_valid_o} <= '0;
    else         {fresh_q, answer_valid_o} <= {accept, read || (answer_valid_o && !answer_ready_i)};

  assign answer_o       = waiter.cookie;
  assign fill_o         = fresh_q && answer_valid_o && is_line &&
                          attached_q[mshr_t'(reply_q.number)];
  assign fill_place_o   = waiter.place;
  assign acknowledge_o  = fresh_q && (!reply_q.brings_data || waiter.is_atomic);
  assign acknowledged_o = reply_q.brings_data ? waiter.epoch : epoch_t'(reply_q.number);

  assign idle_o = !reply_valid_i && !fresh_q && !answer_valid_o;

  // ---- Free entries. An MSHR is in use to the end of its list. ----

  l1_allocator #(.First(0), .Last(Mshrs - 1)) u_free_mshrs (
    .clk_i, .rst_ni,
    .any_free_o(mshr_free_o), .free_o(free_mshr), .take_i(take_mshr_i),
    .release_i (finish && is_line), .released_i(reply_q.number)
  );

  l1_allocator #(.First(Mshrs), .Last(WaiterEntries - 1)) u_free_targets (
    .clk_i, .rst_ni,
    .any_free_o(target_free_o), .free_o(free_target), .take_i(take_target_i),
    .release_i (answered && !is_mshr(current_q)), .released_i(current_q)
  );

`ifndef SYNTHESIS
  only_an_attached_mshr_takes_loads: assert property (@(posedge clk_i) disable iff (!rst_ni)
    merge_i |-> is_mshr(mshr_i) && attached_q[mshr_t'(mshr_i)]);
  a_list_does_not_grow_while_it_is_answered: assert property (@(posedge clk_i) disable iff (!rst_ni)
    merge_i && answer_valid_o |-> mshr_i != reply_q.number);
`endif
endmodule
