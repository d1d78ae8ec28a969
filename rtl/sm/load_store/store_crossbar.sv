// Moves each lane's value to its place in a row: from lanes to banks. Combinational.
// Where lanes name the same byte, the highest wins. A byte that none names may hold anything.
module store_crossbar
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  lanes_t       lanes_i,
  input  offset_t      offsets_i[WarpSize],
  input  access_size_e size_i,
  input  value_rows_t  values_i,
  output row_t         row_o
);
  // ---- A narrow value is repeated to fill its word, so that no byte has to move within one ----

  row_t bytes_repeated, halves_repeated, first_words;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
    assign bytes_repeated[lane]  = {4{values_i[0][lane][7:0]}};
    assign halves_repeated[lane] = {2{values_i[0][lane][15:0]}};
  end

  assign first_words = size_i == Bytes1 ? bytes_repeated :
                       size_i == Bytes2 ? halves_repeated : values_i[0];

  // ---- Narrow values of several lanes can share a word, so each of its bytes has a switch ----

  shared_bank_t banks[WarpSize];  // a wide value claims only the first of its banks
  lane_t        numbers[WarpSize];
  lanes_t       odd, upper;       // their values start at an odd byte; in the upper half of a word
  word_index_t  within_value;     // the bits of a bank's number that count its value's words
  logic [7:0]   switched[WordBytes][SharedBanks];

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_claim
    assign {banks[lane], upper[lane], odd[lane]} = offsets_i[lane];
    assign numbers[lane]                         = lane_t'(lane);
  end

  assign within_value = last_word(size_i);

  for (genvar k = 0; k < WordBytes; k++) begin : g_byte
    byte_index_t start;   // of a value that covers byte k of a word
    lanes_t      covers;
    lane_t       source[SharedBanks];

    assign start  = byte_index_t'(k) & ~byte_index_t'(last_byte(size_i));
    assign covers = (start[0] ? odd : ~odd) & (start[1] ? upper : ~upper);

    bank_claims #(.Width($bits(lane_t)), .Parts(2), .HighestWins(1)) u_claims (
      .lanes_i(lanes_i & covers), .banks_i(banks), .claims_i(numbers), .winners_o(source)
    );

    for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_bank
      word_index_t word;
      lane_t       lane;

      assign word = word_index_t'(bank) & within_value;
      assign lane = source[shared_bank_t'(bank) & ~shared_bank_t'(within_value)];

      assign switched[k][bank] = word == '0 ? first_words[lane][8*k+:8]
                                            : values_i[word][lane][8*k+:8];
    end
  end

  for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_word
    assign row_o[bank] = {switched[3][bank], switched[2][bank],
                          switched[1][bank], switched[0][bank]};
  end
endmodule
