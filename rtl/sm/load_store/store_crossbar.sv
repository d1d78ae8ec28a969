// Moves each lane's value to its place in a row: from lanes to banks. Combinational.
// Where lanes name the same byte, the highest wins. A byte that none names may hold anything.
module store_crossbar
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  lanes_t        lanes_i,
  input  lane_offsets_t offsets_i,
  input  access_size_e  size_i,
  input  value_rows_t   values_i,
  output row_t          row_o
);
  // Narrow stores of different lanes can share a word, so each byte of the words is switched apart.
  for (genvar k = 0; k < WordBytes; k++) begin : g_byte
    byte_index_t value_byte;  // which of a value's bytes lands here,
    byte_index_t start;       // if the value starts at this byte of the word
    lane_t       source[SharedBanks];

    assign value_byte = byte_index_t'(k) & byte_index_t'(last_byte(size_i));
    assign start      = byte_index_t'(k) & ~value_byte;

    // The highest lane is written last. A wide value is noted at the first of its banks.
    always_comb begin
      source = '{default: '0};
      for (int lane = 0; lane < WarpSize; lane++)
        if (lanes_i[lane] && byte_index_t'(offsets_i[lane]) == start)
          source[shared_bank_t'(offsets_i[lane] >> Bytes4)] = lane_t'(lane);
    end

    for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_bank
      word_index_t               value_word;
      lane_t                     lane;
      logic [WordBytes-1:0][7:0] word;

      assign value_word          = word_index_t'(bank) & last_word(size_i);
      assign lane                = source[first_bank(shared_bank_t'(bank), size_i)];
      assign word                = values_i[value_word][lane];
      assign row_o[bank][8*k+:8] = word[value_byte];
    end
  end
endmodule
