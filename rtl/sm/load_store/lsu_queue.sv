// A first-in, first-out queue in RAM, for entries as wide as a row. The RAM's read register is its
// head. An entry reaches the head Latency clocks after its push, or when those before it have left.
// It passes one a clock if Depth exceeds Latency. The caller must see from `count_o` that it fits.
module lsu_queue #(
  parameter  int Depth     = 4,
  parameter  int Width     = 8,
  parameter  int Latency   = 2,  // at least 2: a clock to write the RAM, and one to read it
  localparam int CountBits = $clog2(Depth + 1)
) (
  input  logic                 clk_i, rst_ni,
  input  logic                 push_i,
  input  logic [Width-1:0]     data_i,
  output logic                 valid_o,
  input  logic                 pop_i,
  output logic [Width-1:0]     data_o,
  output logic [CountBits-1:0] count_o,  // pushed and not yet popped
  output logic                 idle_o
);
  typedef logic [$clog2(Depth)-1:0] index_t;

  localparam index_t Last = index_t'(Depth - 1);

  // ---- The timer: only a bit travels, while the entry lies still ----

  logic matures, timing;

  if (Latency > 2) begin : g_timer
    logic [Latency-3:0] timer_d, timer_q;

    assign {matures, timer_d} = {timer_q, push_i};
    assign timing             = timer_q != '0;

    always_ff @(posedge clk_i)
      if (!rst_ni) timer_q <= '0;
      else         timer_q <= timer_d;
  end else begin : g_no_timer
    assign matures = push_i;
    assign timing  = 1'b0;
  end

  // ---- The entries ----

  index_t               write_q, read_q;
  logic [CountBits-1:0] mature_q;  // entries in the RAM whose time has come
  logic                 read;

  assign read = mature_q != '0 && (!valid_o || pop_i);

  wg_ram #(.Depth(Depth), .Width(Width)) u_entries (
    .clk_i,
    .write_i(push_i), .write_address_i(write_q), .write_data_i(data_i),
    .read_i (read), .read_address_i(read_q), .read_data_o(data_o)
  );

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {write_q, read_q, mature_q, count_o, valid_o} <= '0;
    end else begin
      if (push_i)          write_q  <= write_q == Last ? '0 : write_q + 1'b1;
      if (read)            read_q   <= read_q == Last ? '0 : read_q + 1'b1;
      if (matures != read) mature_q <= matures ? mature_q + 1'b1 : mature_q - 1'b1;
      if (push_i != pop_i) count_o  <= push_i ? count_o + 1'b1 : count_o - 1'b1;
      if (read || pop_i)   valid_o  <= read;
    end

  assign idle_o = !(push_i || timing || (mature_q != '0 && !valid_o) || pop_i);

`ifndef SYNTHESIS
  a_push_finds_room: assert property (@(posedge clk_i) disable iff (!rst_ni)
    push_i |-> count_o != CountBits'(Depth));

  a_pop_finds_an_entry: assert property (@(posedge clk_i) disable iff (!rst_ni)
    pop_i |-> valid_o);
`endif
endmodule
