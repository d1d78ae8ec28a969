// A first-in, first-out queue in flip-flops, for a few entries. Latency 1.
// Its ready and its valid come from registers, so it cuts every path between two blocks. With two
// entries or more it passes one a clock.
module wg_fifo #(
  parameter  int Depth     = 2,
  parameter  int Width     = 8,
  localparam int CountBits = $clog2(Depth + 1)
) (
  input  logic                 clk_i, rst_ni,
  input  logic                 in_valid_i,
  output logic                 in_ready_o,
  input  logic [Width-1:0]     in_i,
  output logic                 out_valid_o,
  input  logic                 out_ready_i,
  output logic [Width-1:0]     out_o,
  output logic [CountBits-1:0] count_o
);
  typedef logic [(Depth > 1 ? $clog2(Depth) : 1)-1:0] index_t;

  localparam index_t Last = index_t'(Depth - 1);

  logic [Width-1:0] entries[Depth];
  index_t           head_q, tail_q;
  logic             push, pop;

  assign in_ready_o  = count_o != CountBits'(Depth);
  assign out_valid_o = count_o != '0;
  assign out_o       = entries[head_q];
  assign push        = in_valid_i && in_ready_o;
  assign pop         = out_valid_o && out_ready_i;

  always_ff @(posedge clk_i) if (push) entries[tail_q] <= in_i;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {head_q, tail_q, count_o} <= '0;
    end else begin
      if (push)        tail_q  <= tail_q == Last ? '0 : tail_q + 1'b1;
      if (pop)         head_q  <= head_q == Last ? '0 : head_q + 1'b1;
      if (push != pop) count_o <= push ? count_o + 1'b1 : count_o - 1'b1;
    end
endmodule
