// Builds registers from answers. Latency 1, one answer a clock.
//
// Answers of one instruction that follow each other are merged, so a load that took many passes
// still writes each register once. What has been built goes on when it is the instruction's last
// part, or when another instruction's answer needs the place.
module load_assembler
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic          clk_i, rst_ni,

  input  logic          found_valid_i,
  output logic          found_ready_o,
  input  cookie_t       cookie_i,
  input  row_t          data_i,
  input  pending_t      pending_i,
  input  lane_offsets_t offsets_i,
  input  logic          last_i,

  output logic          part_valid_o,
  input  logic          part_ready_i,
  output result_part_t  part_o,
  output row_t          part_data_o[MaxWords],

  output logic          idle_o
);
  logic           valid_q, matters, continues, loads;
  pending_index_t entry, entry_q;

  // An answer with no data, such as a store's, matters only if it is the last.
  assign entry     = pending_index_t'(cookie_i.entry);
  assign matters   = found_valid_i && (last_i || cookie_i.lanes != '0);
  assign continues = valid_q && !part_o.last && entry == entry_q;

  assign part_valid_o  = valid_q && (part_o.last || matters && !continues);
  assign found_ready_o = !valid_q || part_ready_i;
  assign loads         = matters && found_ready_o;
  assign idle_o        = !(loads || part_valid_o && part_ready_i);

  always_ff @(posedge clk_i)
    if (!rst_ni)                           valid_q <= 1'b0;
    else if (loads)                        valid_q <= 1'b1;
    else if (part_valid_o && part_ready_i) valid_q <= 1'b0;

  // ---- The registers ----

  result_part_t part_d;

  for (genvar word = 0; word < MaxWords; word++) begin : g_word
    lanes_t lanes;  // for which the answer has this word
    row_t   words, arriving, row_d, row_q;

    load_crossbar #(.Word(word)) u_crossbar (
      .row_i(data_i), .offsets_i, .data_type_i(pending_i.data_type), .words_o(words)
    );

    // A line of local memory has one word of each value, and the crossbars take it for the first.
    assign lanes    = (cookie_i.is_local ? word == cookie_i.word : word < pending_i.ticket.words)
                          ? cookie_i.lanes : '0;
    assign arriving = cookie_i.is_local ? g_word[0].words : words;

    for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
      assign row_d[lane] = lanes[lane] ? arriving[lane] : row_q[lane];
    end

    always_ff @(posedge clk_i) if (loads && lanes != '0) row_q <= row_d;

    assign part_d.written[word] = continues ? part_o.written[word] | lanes : lanes;
    assign part_data_o[word]    = row_q;
  end

  assign part_d.pending = pending_i;
  assign part_d.last    = last_i;

  always_ff @(posedge clk_i)
    if (loads) begin
      part_o  <= part_d;
      entry_q <= entry;
    end

  logic unused_bits;
  assign unused_bits = ^{cookie_i.entry, cookie_i.weight};

  value_rows_t part_rows;

  for (genvar word = 0; word < MaxWords; word++) begin : g_packed
    assign part_rows[word] = part_data_o[word];
  end

  wg_channel_checks #(.Width($bits(result_part_t) + $bits(value_rows_t))) u_part_checks (
    .clk_i, .rst_ni,
    .valid_i(part_valid_o), .ready_i(part_ready_i), .payload_i({part_o, part_rows})
  );
endmodule
