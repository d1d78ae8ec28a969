// The tags of a read-only cache: which line each way of each set holds, and in what state. It
// answers its look-ups within the clock, so their sets must come from registers.
//
//   invalid ── allocate ─▶ filling ── fill ─▶ unused ── use ─▶ used
//
// A line has its tag from the moment that it is asked for. So an invalidation also takes the lines
// that are on their way: their fills come, but nothing can find them.
module directory_tags
  import front_pkg::*;
#(
  parameter  int Sets = 64, Ways = 8, Lookups = 3,
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1,
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic               clk_i, rst_ni,
  input  logic               invalidate_i,

  input  logic [Lookups-1:0] lookup_valid_i,
  input  logic [SetBits-1:0] set_i[Lookups],
  input  line_name_t         name_i[Lookups],
  output logic [Ways-1:0]    match_o[Lookups],  // the way that has this name, if one has
  output logic [Ways-1:0]    valid_o[Lookups], filling_o[Lookups], unused_o[Lookups],
  input  logic [Lookups-1:0] use_i,             // of the way that matches

  input  logic               allocate_i,        // for the line that the last look-up names
  input  logic [WayBits-1:0] victim_i,
  input  logic               fill_i,
  input  logic [SetBits-1:0] fill_set_i,
  input  logic [WayBits-1:0] fill_way_i
);
  localparam int Last = Lookups - 1;

  // Only the valid bits must all clear at once. The others are written with their tag.
  logic [Sets-1:0][Ways-1:0] valid_q;
  logic [Ways-1:0]           filling_q[Sets], unused_q[Sets];

  // A RAM has two read ports, so each two look-ups have a copy of the tags.
  for (genvar first = 0; first < Lookups; first += 2) begin : g_copy
    line_name_t [Ways-1:0] tags_q[Sets];

    always_ff @(posedge clk_i) if (allocate_i) tags_q[set_i[Last]][victim_i] <= name_i[Last];

    for (genvar p = first; p < first + 2 && p < Lookups; p++) begin : g_lookup
      line_name_t [Ways-1:0] tags;
      logic [Ways-1:0]       equal;

      assign tags = tags_q[set_i[p]];

      for (genvar w = 0; w < Ways; w++) begin : g_way
        assign equal[w] = tags[w] == name_i[p];
      end

      assign match_o[p]   = lookup_valid_i[p] ? equal & valid_q[set_i[p]] : '0;
      assign valid_o[p]   = valid_q[set_i[p]];
      assign filling_o[p] = filling_q[set_i[p]];
      assign unused_o[p]  = unused_q[set_i[p]];
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni || invalidate_i) valid_q                        <= '0;
    else if (allocate_i)         valid_q[set_i[Last]][victim_i] <= 1'b1;

  always_ff @(posedge clk_i)
    if (fill_i)          filling_q[fill_set_i][fill_way_i] <= 1'b0;
    else if (allocate_i) filling_q[set_i[Last]][victim_i]  <= 1'b1;

  // Of two writes to one set, the later wins. The mark is only a hint for the prefetcher.
  always_ff @(posedge clk_i) begin
    for (int p = 0; p < Lookups; p++) begin
      if (use_i[p]) unused_q[set_i[p]] <= unused_o[p] & ~match_o[p];
    end
    if (allocate_i) unused_q[set_i[Last]][victim_i] <= 1'b1;
  end

`ifndef SYNTHESIS
  a_fill_has_its_clock_to_itself: assert property (@(posedge clk_i) disable iff (!rst_ni)
    fill_i |-> !allocate_i);
`endif
endmodule
