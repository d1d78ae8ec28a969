// The cache of the kernels' parameter banks, which decode reads for a source such as c[0x20]. It is
// small and fully associative, so that the hit can be known in the clock in which the instruction
// is decoded. The words come in the next. cache_directory has the tags and the misses.
module parameter_cache
  import unit_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48, Lines = 16, PrefetchLines = 3
) (
  input  logic                  clk_i, rst_ni,
  input  logic                  invalidate_i,

  input  logic [Schedulers-1:0] lookup_valid_i,
  input  lookup_t               lookup_i[Schedulers],
  input  offset_t               offset_i[Schedulers],  // of a word, or of an aligned pair
  output logic [Schedulers-1:0] hit_o,
  output dword_t                words_o[Schedulers],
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
  localparam int Mshrs = 8;

  typedef logic [$clog2(Lines)-1:0] way_t;

  logic [Lines-1:0] hit[Schedulers];
  way_t             fill_way;
  logic             unused_set[Schedulers], unused_fill_set;

  cache_directory #(
    .Schedulers(Schedulers), .Warps(Warps), .Sets(1), .Ways(Lines),
    .PrefetchLines(PrefetchLines), .Mshrs(Mshrs), .Client(ClientParameters)
  ) u_directory (
    .clk_i, .rst_ni, .invalidate_i, .lookup_valid_i, .lookup_i, .wake_o,
    .read_valid_o, .read_ready_i, .read_o, .fill_valid_i, .fill_i, .miss_o, .idle_o,
    .set_o(unused_set), .hit_o(hit), .fill_set_o(unused_fill_set), .fill_way_o(fill_way)
  );

  // A RAM has two read ports, so each two schedulers have a copy of the data.
  for (genvar first = 0; first < Schedulers; first += 2) begin : g_copy
    dword_t [WarpSize/2-1:0] lines_q[Lines];

    always_ff @(posedge clk_i) if (fill_valid_i) lines_q[fill_way] <= fill_data_i;

    for (genvar s = first; s < first + 2 && s < Schedulers; s++) begin : g_port
      way_t   way_d, way_q;
      lane_t  word_q;  // its number in the line
      dword_t pair;

      assign hit_o[s] = hit[s] != '0;

      wg_encoder #(.Width(Lines)) u_way (.one_hot_i(hit[s]), .index_o(way_d));

      always_ff @(posedge clk_i)
        if (lookup_valid_i[s]) begin
          way_q  <= way_d;
          word_q <= lane_t'(offset_i[s] / offset_t'(WordBits / 8));
        end

      assign pair       = lines_q[way_q][word_q[$bits(lane_t)-1:1]];
      assign words_o[s] = word_q[0] ? pair >> WordBits : pair;
    end
  end
endmodule
