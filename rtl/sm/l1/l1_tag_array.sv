// The tags of the L1. A set is read in one clock. In the next, and until another is read, `probe_o`
// shows the way that concerns a line, and `update_i` changes that way.
//
// Each way has a RAM of tags. Three bits of each line are in flip-flops instead, since a fill or a
// fence changes them without a look-up. A way takes its tag at the miss, not at the fill, so the
// tags also find the MSHR that a later load can merge with.
module l1_tag_array
  import sm_pkg::*;
  import l1_pkg::*;
#(
  parameter  int Sets    = 64,
  parameter  int Ways    = 6,
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1,
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic               clk_i, rst_ni,
  input  logic [Ways-1:0]    ways_in_use_i,
  input  drop_e              drop_i,

  input  logic               read_i,
  input  logic [SetBits-1:0] read_set_i,

  input  line_t              line_i,
  input  logic               any_local_i,  // look for any local line instead
  output probe_t             probe_o,
  output logic [SetBits-1:0] set_o,
  output logic [WayBits-1:0] way_o,

  input  way_update_e        update_i,
  input  line_tag_t          tag_i,
  input  logic               is_local_i,

  input  logic               fill_i,       // the data of this line is written now
  input  logic [SetBits-1:0] fill_set_i,
  input  logic [WayBits-1:0] fill_way_i
);
  typedef logic [Ways-1:0] ways_t;

  line_tag_t tags[Ways];
  ways_t     valid, filling, found, chosen;
  logic      new_tag;

  always_ff @(posedge clk_i) if (read_i) set_o <= read_set_i;

  assign new_tag = update_i inside {WayReserve, WayWrite};

  // ---- The ways ----

  for (genvar way = 0; way < Ways; way++) begin : g_way
    logic [Sets-1:0] valid_q, local_q, filling_q;
    logic            written;

    assign written = new_tag && chosen[way];

    l1_forwarding_ram #(.Depth(Sets), .Width($bits(line_tag_t))) u_tags (
      .clk_i, .read_i,
      .read_address_i(read_set_i), .read_data_o(tags[way]),
      .write_i       (written), .write_address_i(set_o), .write_data_i(tag_i)
    );

    always_ff @(posedge clk_i)
      if (!rst_ni || drop_i == DropAll)                  valid_q <= '0;
      else if (drop_i == DropGlobal)                     valid_q <= valid_q & local_q & ~filling_q;
      else if (written)                                  valid_q[set_o] <= 1'b1;
      else if (update_i == WayInvalidate && chosen[way]) valid_q[set_o] <= 1'b0;

    always_ff @(posedge clk_i) if (written) local_q[set_o] <= is_local_i;

    // If a way is given to another line in the very clock of its fill, the new line prevails.
    always_ff @(posedge clk_i) begin
      if (fill_i && fill_way_i == WayBits'(way)) filling_q[fill_set_i] <= 1'b0;
      if (written)                               filling_q[set_o]      <= update_i == WayReserve;
    end

    assign valid[way]   = valid_q[set_o];
    assign filling[way] = valid[way] && filling_q[set_o];
    assign found[way]   = valid[way] && (any_local_i ? local_q[set_o] : tags[way].line == line_i);
  end

  // ---- The choice of one: that with the line, or else an empty one, or else the victim ----

  ways_t empty, victim, preferred;

  l1_replacement #(.Sets(Sets), .Ways(Ways)) u_replacement (
    .clk_i, .read_i, .read_set_i,
    .set_i       (set_o),
    .candidates_i(ways_in_use_i), .victim_o(victim),
    .touch_i     (new_tag || update_i == WayTouch), .touched_i(chosen)
  );

  assign empty     = ways_in_use_i & ~valid;
  assign preferred = found != '0 ? found : empty != '0 ? empty : victim;

  wg_priority_select #(.Width(Ways)) u_select (.request_i(preferred), .grant_o(chosen));
  wg_encoder #(.Width(Ways)) u_encoder (.one_hot_i(chosen), .index_o(way_o));

  assign probe_o = '{found: found != '0, valid: valid[way_o], filling: filling[way_o],
                     tag: tags[way_o]};

`ifndef SYNTHESIS
  a_line_is_in_one_way_at_most: assert property (@(posedge clk_i) disable iff (!rst_ni)
    update_i != WayKeep && !any_local_i |-> $onehot0(found));
  only_a_way_in_use_is_updated: assert property (@(posedge clk_i) disable iff (!rst_ni)
    update_i != WayKeep |-> (chosen & ways_in_use_i) != '0);
  no_update_is_lost_to_a_drop: assert property (@(posedge clk_i) disable iff (!rst_ni)
    drop_i != DropNone |-> update_i == WayKeep);
`endif
endmodule
