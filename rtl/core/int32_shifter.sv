// The funnel shifter, which does every shift and moves every bit field. Combinational.
// It only shifts right: the result is a window, one word wide, on the pair of words high:low. To
// shift left by n is to put the window at 32 - n.
//
//      |     high     |     low      |        Shift                      high   low
//                     '--------------'        SHL, ISCADD, BFI           a      0
//              <----- right by n              SHR, BFE                   sign   a
//      '--------------'                       SHF                        b      a
//            left by n ----->                 SHF.L.64, from 32 up       a      0
//                                             SHF.R.64, from 32 up       sign   b
module int32_shifter
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  shift_e     shift_i,
  input  count_e     count_i,     // where the count comes from
  input  logic       signed_i,    // a right shift brings in copies of the sign
  input  bit_index_t scale_i,     // of ISCADD
  input  bit_field_t field_i,     // of BFE and BFI
  input  word_t      a_i, b_i, c_i,
  output word_t      shifted_o
);
  // ---- The two words. A long shift by 32 or more starts a whole word further on. ----

  logic  left, skip_word, one_word;
  word_t source, high, low;

  assign left      = shift_i inside {WordLeft, PairLeft, LongLeft};
  assign skip_word = shift_i inside {LongLeft, LongRight} && c_i[Sign:IndexBits] != '0;
  assign one_word  = shift_i inside {WordLeft, WordRight} || skip_word;
  assign source    = skip_word && !left ? b_i : a_i;

  always_comb begin
    if (!one_word) {high, low} = {b_i, a_i};
    else if (left) {high, low} = {source, word_t'(0)};
    else           {high, low} = {{WordBits{signed_i && source[Sign]}}, source};
  end

  // ---- The count, from 0 to 32 ----

  bit_count_t c_wrapped, count;

  assign c_wrapped = {1'b0, bit_index_t'(c_i)};

  always_comb begin
    unique case (count_i)
      CountC:        count = skip_word && c_i[Sign:IndexBits] == 1 ? c_wrapped : clamp_count(c_i);
      CountCWrapped: count = c_wrapped;
      CountScale:    count = bit_count_t'(scale_i);
      CountPosition: count = clamp_count(word_t'(field_i.position));
      default:       count = clamp_count(b_i);  // CountB
    endcase
  end

  // ---- The window: a row of multiplexers for each bit of its offset ----

  bit_count_t offset;

  assign offset = left ? bit_count_t'(WordBits) - count : count;

  // The longest step comes first. Fewer bits can then still reach the window, so the rows narrow.
  for (genvar row = $high(offset); row >= 0; row--) begin : g_row
    dword_t entering, leaving;

    if (row == $high(offset)) begin : g_first
      assign entering = {high, low};
    end else begin : g_later
      assign entering = g_row[row+1].leaving;
    end

    assign leaving = offset[row] ? entering >> (2 ** row) : entering;
  end

  word_t unused_above;
  assign {unused_above, shifted_o} = g_row[0].leaving;

  logic unused_length;  // it concerns int32_field_mask
  assign unused_length = ^field_i.length;
endmodule
