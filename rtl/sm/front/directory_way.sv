// One way of a read-only cache's tags: for each set, which line it holds and in what state. It
// answers its look-ups within the clock, whose sets must come from registers.
//
//   invalid ── allocate ─▶ filling ── fill ─▶ unused ── use ─▶ used
//
// A line has its tag from the moment that it is asked for. So an invalidation also takes the lines
// that are on their way: their fills come, but nothing can find them.
module directory_way
  import front_pkg::*;
#(
  parameter  int Sets    = 64,
  parameter  int Lookups = 3,
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1
) (
  input  logic               clk_i, rst_ni,
  input  logic               invalidate_i,

  input  logic [SetBits-1:0] set_i[Lookups],
  input  line_name_t         name_i[Lookups],
  output logic [Lookups-1:0] valid_o, match_o, filling_o, unused_o,
  input  logic [Lookups-1:0] use_i,

  input  logic               allocate_i,  // for the line that the last port names
  input  logic               fill_i,
  input  logic [SetBits-1:0] fill_set_i
);
  localparam int Last = Lookups - 1;

  logic [Sets-1:0] valid_q, filling_q, unused_q;

  // A RAM has two read ports, so each two look-ups have a copy of the tags.
  for (genvar first = 0; first < Lookups; first += 2) begin : g_copy
    line_name_t tags_q[Sets];

    always_ff @(posedge clk_i) if (allocate_i) tags_q[set_i[Last]] <= name_i[Last];

    for (genvar p = first; p < first + 2 && p < Lookups; p++) begin : g_port
      assign valid_o[p]   = valid_q[set_i[p]];
      assign match_o[p]   = valid_o[p] && tags_q[set_i[p]] == name_i[p];
      assign filling_o[p] = filling_q[set_i[p]];
      assign unused_o[p]  = unused_q[set_i[p]];
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni || invalidate_i) valid_q              <= '0;
    else if (allocate_i)         valid_q[set_i[Last]] <= 1'b1;

  always_ff @(posedge clk_i) begin
    if (fill_i)     filling_q[fill_set_i]  <= 1'b0;
    if (allocate_i) filling_q[set_i[Last]] <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    for (int p = 0; p < Lookups; p++) if (use_i[p]) unused_q[set_i[p]] <= 1'b0;
    if (allocate_i) unused_q[set_i[Last]] <= 1'b1;
  end
endmodule
