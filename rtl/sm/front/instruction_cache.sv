// The instruction cache: Sets x Ways lines, from which each scheduler reads one instruction a
// clock. A look-up comes from registers, which serve as the RAMs' address registers. All the ways
// are read beside their tags, and the one that hits answers within the clock. cache_directory has
// the tags and the misses.
module instruction_cache
  import decode_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48, Sets = 64, Ways = 8, PrefetchLines = 8
) (
  input  logic                  clk_i, rst_ni,
  input  logic                  invalidate_i,

  input  logic [Schedulers-1:0] lookup_valid_i,
  input  lookup_t               lookup_i[Schedulers],
  input  column_t               column_i[Schedulers],
  output logic [Schedulers-1:0] hit_o,
  output instruction_t          word_o[Schedulers],
  output logic [Warps-1:0]      wake_o,

  output logic                  read_valid_o,
  input  logic                  read_ready_i,
  output line_read_t            read_o,
  input  logic                  fill_valid_i,
  input  memory_id_t            fill_i,
  input  row_t                  fill_data_i,

  output logic                  miss_o,
  output logic                  idle_o
);
  localparam int Mshrs   = 16;
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1;
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1;

  logic [SetBits-1:0] set[Schedulers], fill_set;
  logic [WayBits-1:0] fill_way;
  logic [Ways-1:0]    hit[Schedulers];

  cache_directory #(
    .Schedulers(Schedulers), .Warps(Warps), .Sets(Sets), .Ways(Ways),
    .PrefetchLines(PrefetchLines), .Mshrs(Mshrs), .Client(ClientInstructions)
  ) u_directory (
    .clk_i, .rst_ni, .invalidate_i, .lookup_valid_i, .lookup_i, .wake_o,
    .read_valid_o, .read_ready_i, .read_o, .fill_valid_i, .fill_i, .miss_o, .idle_o,
    .set_o(set), .hit_o(hit), .fill_set_o(fill_set), .fill_way_o(fill_way)
  );

  instruction_t words[Schedulers][Ways];  // zeros, but in the way that hits

  // A RAM has two read ports, so each two schedulers have a copy of the data.
  for (genvar first = 0; first < Schedulers; first += 2) begin : g_copy
    for (genvar w = 0; w < Ways; w++) begin : g_way
      instruction_t [LineInstructions-1:0] lines_q[Sets];

      always_ff @(posedge clk_i)
        if (fill_valid_i && fill_way == WayBits'(w)) lines_q[fill_set] <= fill_data_i;

      for (genvar s = first; s < first + 2 && s < Schedulers; s++) begin : g_port
        always_comb
          if (hit[s][w]) words[s][w] = lines_q[set[s]][column_i[s]];
          else           words[s][w] = '0;
      end
    end
  end

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    instruction_t word;

    always_comb begin
      word = '0;
      for (int w = 0; w < Ways; w++) word |= words[s][w];
    end

    assign hit_o[s]  = hit[s] != '0;
    assign word_o[s] = word;
  end
endmodule
