// Each lane claims one bank, and each bank passes on the claim of its lowest lane, or its highest.
// Combinational.
//
// It is a priority chain for each bank, in which a later write overrides an earlier. One chain of
// all the lanes would be too slow, so each part of the warp has its own, and one more joins those.
module bank_claims
  import sm_pkg::*;
  import lsu_pkg::*;
#(
  parameter int Width       = 8,
  parameter int Parts       = 4,
  parameter bit HighestWins = 0
) (
  input  lanes_t           lanes_i,
  input  shared_bank_t     banks_i[WarpSize],
  input  logic [Width-1:0] claims_i[WarpSize],
  output logic [Width-1:0] winners_o[SharedBanks]  // 0 where no lane has a claim
);
  localparam int PartLanes = WarpSize / Parts;

  typedef struct packed {
    logic             valid;
    logic [Width-1:0] claim;
  } winner_t;

  // The lanes, from the weakest to the strongest.
  function automatic lane_t ranked(int rank);
    return lane_t'(HighestWins ? rank : WarpSize - 1 - rank);
  endfunction

  for (genvar part = 0; part < Parts; part++) begin : g_part
    winner_t          own[SharedBanks];
    logic [Width-1:0] so_far[SharedBanks];  // of this part and the weaker ones

    always_comb begin
      own = '{default: '0};
      for (int rank = part * PartLanes; rank < (part + 1) * PartLanes; rank++)
        if (lanes_i[ranked(rank)])
          own[banks_i[ranked(rank)]] = '{valid: 1'b1, claim: claims_i[ranked(rank)]};
    end

    for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_bank
      if (part == 0) begin : g_first
        assign so_far[bank] = own[bank].claim;
      end else begin : g_later
        assign so_far[bank] = own[bank].valid ? own[bank].claim : g_part[part-1].so_far[bank];
      end
    end
  end

  assign winners_o = g_part[Parts-1].so_far;
endmodule
