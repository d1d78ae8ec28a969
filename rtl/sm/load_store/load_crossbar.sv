// Gives each lane its value from a row: from banks to lanes. Combinational.
// A narrow value is extended to a word. A wide one is aligned, so its later words can come from
// only some of the banks, and their switches are smaller.
module load_crossbar
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  row_t          row_i,
  input  lane_offsets_t offsets_i,
  input  type_e         data_type_i,
  output row_t          values_o[MaxWords]  // low word first
);
  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
    shared_bank_t bank;
    byte_index_t  byte_in_word;
    word_t        word;
    logic [15:0]  narrow;

    assign {bank, byte_in_word} = offsets_i[lane];
    assign word                 = row_i[bank];
    assign narrow               = 16'(word >> 8 * byte_in_word);

    always_comb
      case (data_type_i)
        TypeU8:           values_o[0][lane] = word_t'(narrow[7:0]);
        TypeS8:           values_o[0][lane] = word_t'(signed'(narrow[7:0]));
        TypeU16, TypeF16: values_o[0][lane] = word_t'(narrow);
        TypeS16:          values_o[0][lane] = word_t'(signed'(narrow));
        default:          values_o[0][lane] = word;
      endcase

    assign values_o[1][lane] = row_i[{bank[$left(bank):1], 1'd1}];
    assign values_o[2][lane] = row_i[{bank[$left(bank):2], 2'd2}];
    assign values_o[3][lane] = row_i[{bank[$left(bank):2], 2'd3}];
  end
endmodule
