// Chooses the lanes of one pass over shared memory. Combinational.
//
// Word w lies in bank w % 32, at row w / 32, and a bank opens one row a pass. Each bank opens the
// row of the lowest lane that waits for it, and all lanes that want that same word share it. The
// others have a bank conflict: the caller comes again with them. So an access takes as many passes
// as the most rows that it wants of any one bank.
//
// The lanes of an atomic cannot share a word, as each must see what the one before has left.
module shared_bank_arbiter
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  lanes_t       waiting_i,
  input  row_t         addresses_i,  // in bytes
  input  access_size_e size_i,
  input  logic         exclusive_i,  // one lane to a bank
  output lanes_t       served_o,
  output bank_rows_t   rows_o        // 0 in a bank that no lane wants
);
  typedef struct packed {
    lane_t      lane;
    array_row_t row;
  } claim_t;

  // A lane with a wide value claims only the first of its banks. The others follow that one.
  shared_bank_t bank[WarpSize];
  claim_t       claim[WarpSize], winner[SharedBanks];

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_claim
    assign bank[lane]  = shared_bank_t'(addresses_i[lane] >> Bytes4);
    assign claim[lane] = '{lane: lane_t'(lane), row: array_row_t'(addresses_i[lane] >> OffsetBits)};
  end

  bank_claims #(.Width($bits(claim_t))) u_claims (
    .lanes_i(waiting_i), .banks_i(bank), .claims_i(claim), .winners_o(winner)
  );

  lanes_t wins;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
    assign wins[lane] = exclusive_i ? winner[bank[lane]].lane == lane_t'(lane)
                                    : winner[bank[lane]].row == claim[lane].row;
  end

  assign served_o = waiting_i & wins;

  for (genvar b = 0; b < SharedBanks; b++) begin : g_bank
    assign rows_o[b] = winner[first_bank(shared_bank_t'(b), size_i)].row;
  end
endmodule
