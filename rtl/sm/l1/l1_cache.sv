// The L1 data cache, and the array that it shares with shared memory. It takes a request a clock,
// and answers a hit 3 clocks later. Global lines are dropped by a store, and local lines are
// written back. docs/sm/l1_cache.md has the rules.
//
//   line ─▶ input_queue ─▶ controller ◀─▶ tag_array
//                              ├─ hit ─────────▶ data_array ◀─▶ bank   ─ row ────┐
//                              ├─ miss, bypass ▶ request_queue ─▶ request ─ sent ┤
//                              ├─ miss, merge ─▶ mshrs ◀───────── reply ── row ──┼─▶ answers
//                              └─ write, fence ▶ write_tracker ─────────── done ─┘
module l1_cache
  import sm_pkg::*;
  import l1_pkg::*;
#(
  parameter int ArrayRows = 512,
  parameter int L1Sets    = 64,  // the most of any split
  parameter int L1Ways    = 6,
  parameter int Mshrs     = 64   // lines in flight: fewer than WaiterEntries
) (
  input  logic            clk_i, rst_ni,
  input  logic            start_valid_i,
  input  start_t          start_i,

  input  logic            line_valid_i,
  output logic            line_ready_o,
  input  line_request_t   line_i,
  input  row_t            line_data_i,
  output logic            answer_valid_o,
  input  logic            answer_ready_i,
  output cookie_t         answer_o,
  output row_t            answer_data_o,

  input  logic            bank_valid_i,
  output logic            bank_ready_o,
  input  bank_request_t   bank_i,
  input  row_t            bank_data_i,
  output row_t            bank_data_o,

  output logic            request_valid_o,
  input  logic            request_ready_i,
  output memory_request_t request_o,
  output row_t            request_data_o,
  input  logic            reply_valid_i,
  output logic            reply_ready_o,
  input  memory_id_t      reply_i,
  input  row_t            reply_data_i,

  output l1_events_t      events_o,
  output logic            idle_o
);
  localparam int Sets    = L1Sets > 1 ? L1Sets : 1;
  localparam int Ways    = L1Ways > 1 ? L1Ways : 1;
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1;
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1;
  localparam int RowBits = ArrayRows > 1 ? $clog2(ArrayRows) : 1;

  typedef struct packed {
    logic [WayBits-1:0] way;
    logic [SetBits-1:0] index;  // of the set
  } place_t;

  logic    reply_valid, reply_ready, store_valid, store_ready, fence_valid, fence_ready;
  cookie_t reply_cookie, store_cookie, fence_cookie;

  // ---- The split, and the dropping of lines. No look-up is made in the clock of a drop. ----

  split_t             split_q;
  drop_e              drop_d, drop_q;
  logic               new_block, renew;
  logic [SetBits-1:0] last_set;
  logic [Ways-1:0]    ways_in_use;

  assign new_block = start_valid_i && start_i.index == '0;
  assign renew     = new_block && start_i.alone &&
                     (start_i.launch.new_grid || start_i.launch.split != split_q);

  always_comb
    if (renew)                                     drop_d = DropAll;
    else if (new_block && start_i.launch.new_grid) drop_d = DropGlobal;
    else if (fence_valid && fence_ready)           drop_d = DropGlobal;
    else                                           drop_d = DropNone;

  always_ff @(posedge clk_i) drop_q <= rst_ni ? drop_d : DropNone;

  always_ff @(posedge clk_i)
    if (!rst_ni)    split_q <= '0;
    else if (renew) split_q <= start_i.launch.split;

  assign last_set    = ~({SetBits{1'b1}} << split_q.l1_set_bits);
  assign ways_in_use = ~({Ways{1'b1}} << split_q.l1_ways);

  // The ways lie one above another, over shared memory.
  function automatic logic [RowBits-1:0] row_of(place_t at);
    return RowBits'(split_q.shared_rows) +
           (RowBits'(at.way) << split_q.l1_set_bits | RowBits'(at.index));
  endfunction

  // ---- Look-up ----

  logic               oldest_valid, done, read_tags, detach, fill;
  logic               access_valid, access_ready, access_writes;
  line_request_t      oldest;
  row_t               oldest_data;
  logic [SetBits-1:0] read_set;
  place_t             place, fill_place;
  probe_t             probe;
  step_e              step;
  resources_t         free, take;
  way_update_e        update;
  line_tag_t          new_tag;
  entry_t             entry;

  l1_input_queue #(.SetBits(SetBits)) u_input (
    .clk_i, .rst_ni, .line_valid_i, .line_ready_o, .line_i, .line_data_i,
    .last_set_i    (last_set),
    .oldest_valid_o(oldest_valid), .oldest_o(oldest), .oldest_data_o(oldest_data),
    .done_i        (done), .next_set_i(step == StepNextSet),
    .read_o        (read_tags), .read_set_o(read_set), .set_i(place.index)
  );

  l1_tag_array #(.Sets(Sets), .Ways(Ways)) u_tags (
    .clk_i, .rst_ni,
    .ways_in_use_i(ways_in_use), .drop_i(drop_q),
    .read_i       (read_tags), .read_set_i(read_set),
    .line_i       (oldest.line), .any_local_i(oldest.op == LineFlushLocal),
    .probe_o      (probe), .set_o(place.index), .way_o(place.way),
    .update_i     (update), .tag_i(new_tag), .is_local_i(oldest.is_local),
    .fill_i       (fill), .fill_set_i(fill_place.index), .fill_way_i(fill_place.way)
  );

  l1_controller u_controller (
    .valid_i       (oldest_valid && drop_q == DropNone), .request_i(oldest), .probe_i(probe),
    .has_lines_i   (split_q.l1_ways != '0), .is_last_set_i(place.index == last_set),
    .free_i        (free), .filling_i(fill), .entry_i(entry),
    .access_valid_o(access_valid), .access_ready_i(access_ready), .access_writes_o(access_writes),
    .step_o        (step), .take_o(take), .done_o(done),
    .update_o      (update), .tag_o(new_tag), .detach_o(detach)
  );

  // ---- What the steps use ----

  row_t   reply_data;
  epoch_t epoch, acknowledged;
  logic   acknowledge, array_idle, requests_idle, mshrs_idle, writes_idle, answers_idle;

  l1_data_array #(.Rows(ArrayRows)) u_data (
    .clk_i, .rst_ni,
    .fill_i         (fill), .fill_row_i(row_of(fill_place)), .fill_data_i(reply_data),
    .pass_valid_i   (bank_valid_i), .pass_ready_o(bank_ready_o),
    .pass_i         (bank_i), .pass_data_i(bank_data_i),
    .access_valid_i (access_valid), .access_ready_o(access_ready), .access_row_i(row_of(place)),
    .access_writes_i(access_writes), .access_bytes_i(oldest.bytes), .access_data_i(oldest_data),
    .data_o         (bank_data_o), .idle_o(array_idle)
  );

  l1_request_queue u_requests (
    .clk_i, .rst_ni, .request_valid_o, .request_ready_i, .request_o, .request_data_o,
    .free_o        (free.request), .send_i(take.request), .step_i(step),
    .line_i        (oldest), .line_data_i(oldest_data),
    .brings_data_i (take.mshr || take.target), .entry_i(entry), .epoch_i(epoch),
    .victim_i      (probe.tag.line), .victim_bytes_i(probe.tag.dirty), .victim_data_i(bank_data_o),
    .answer_valid_o(store_valid), .answer_ready_i(store_ready), .answer_o(store_cookie),
    .idle_o        (requests_idle)
  );

  l1_mshrs #(.Mshrs(Mshrs), .PlaceBits($bits(place_t))) u_mshrs (
    .clk_i, .rst_ni, .reply_valid_i, .reply_ready_o, .reply_data_i,
    .reply_i       (reply_i.index),
    .mshr_free_o   (free.mshr), .target_free_o(free.target),
    .take_mshr_i   (take.mshr), .take_target_i(take.target), .entry_o(entry),
    .cookie_i      (oldest.cookie), .place_i(place), .is_atomic_i(take.write), .epoch_i(epoch),
    .mshr_i        (probe.tag.mshr), .merge_i(step == StepMerge),
    .detach_i      (detach), .detach_all_i(drop_q != DropNone),
    .data_o        (reply_data), .fill_o(fill), .fill_place_o(fill_place),
    .acknowledge_o (acknowledge), .acknowledged_o(acknowledged),
    .answer_valid_o(reply_valid), .answer_ready_i(reply_ready), .answer_o(reply_cookie),
    .idle_o        (mshrs_idle)
  );

  l1_write_tracker u_writes (
    .clk_i, .rst_ni,
    .open_o        (epoch), .write_free_o(free.write), .fence_free_o(free.fence),
    .write_i       (take.write), .fence_i(take.fence), .cookie_i(oldest.cookie),
    .acknowledge_i (acknowledge), .acknowledged_i(acknowledged),
    .answer_valid_o(fence_valid), .answer_ready_i(fence_ready), .answer_o(fence_cookie),
    .idle_o        (writes_idle)
  );

  l1_answers u_answers (
    .clk_i, .rst_ni, .answer_valid_o, .answer_ready_i, .answer_o, .answer_data_o,
    .hit_free_o   (free.answer), .hit_i(take.answer),
    .hit_cookie_i (oldest.cookie), .hit_data_i(bank_data_o),
    .reply_valid_i(reply_valid), .reply_ready_o(reply_ready), .reply_i(reply_cookie),
    .reply_data_i (reply_data),
    .store_valid_i(store_valid), .store_ready_o(store_ready), .store_i(store_cookie),
    .fence_valid_i(fence_valid), .fence_ready_o(fence_ready), .fence_i(fence_cookie),
    .idle_o       (answers_idle)
  );

  // ---- Events. A request that waits for memory counts as one stall, however long it takes. ----

  logic starved, stalled_q;

  assign starved = oldest_valid && step == StepNone && !access_valid && !fill && drop_q == DropNone;

  always_ff @(posedge clk_i) stalled_q <= rst_ni && !done && (stalled_q || starved);

  assign events_o = '{hit:         step == StepHit,
                      miss:        step == StepMiss,
                      merged_miss: step == StepMerge,
                      eviction:    update != WayKeep && probe.valid && !probe.found,
                      write_back:  step == StepEvict && take.write,
                      stall:       starved && !stalled_q};

  assign idle_o = !start_valid_i && !(line_valid_i && line_ready_o) && drop_q == DropNone &&
                  step == StepNone && !events_o.stall &&
                  array_idle && requests_idle && mshrs_idle && writes_idle && answers_idle;

  logic unused_fields;
  assign unused_fields = ^{start_i, reply_i.client};

  if (Mshrs < 1 || Mshrs >= WaiterEntries) begin : g_impossible
    $error("l1_cache: Mshrs must be at least 1, and leave some of WaiterEntries for targets");
  end

`ifndef SYNTHESIS
  a_split_fits_the_arrays: assert property (@(posedge clk_i) disable iff (!rst_ni)
    drop_q == DropAll && split_q.l1_ways != '0 |->
      int'(split_q.l1_ways) <= L1Ways && 1 << split_q.l1_set_bits <= L1Sets &&
      int'(split_q.shared_rows) + (int'(split_q.l1_ways) << split_q.l1_set_bits) <= ArrayRows);
  an_empty_sm_has_no_requests: assert property (@(posedge clk_i) disable iff (!rst_ni)
    renew |-> !line_valid_i && !oldest_valid && !answer_valid_o);
  a_reply_is_for_the_l1: assert property (@(posedge clk_i) disable iff (!rst_ni)
    reply_valid_i |-> reply_i.client == ClientL1);
`endif
endmodule
