// Gives each lane one word of its value from a row: from banks to lanes. Combinational.
// A narrow value is extended to a word. A wide one is aligned, so its later words can come from
// only some of the banks, and their switches are smaller.
module load_crossbar
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
#(
  parameter int Word = 0
) (
  input  row_t          row_i,
  input  lane_offsets_t offsets_i,
  input  type_e         data_type_i,
  output row_t          words_o
);
  localparam access_size_e LeastSize = Word == 0 ? Bytes4 : Word == 1 ? Bytes8 : Bytes16;

  row_t whole, extended;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
    shared_bank_t start, bank;
    byte_index_t  byte_in_word;
    logic [15:0]  narrow;

    assign {start, byte_in_word} = offsets_i[lane];
    assign bank                  = first_bank(start, LeastSize) | shared_bank_t'(Word);
    assign whole[lane]           = row_i[bank];
    assign narrow                = 16'(whole[lane] >> 8 * byte_in_word);

    always_comb
      case (data_type_i)
        TypeU8:  extended[lane] = word_t'(narrow[7:0]);
        TypeS8:  extended[lane] = word_t'(signed'(narrow[7:0]));
        TypeS16: extended[lane] = word_t'(signed'(narrow));
        default: extended[lane] = word_t'(narrow);
      endcase
  end

  assign words_o = Word == 0 && size_of(data_type_i) < Bytes4 ? extended : whole;
endmodule
