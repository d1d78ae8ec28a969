// Chooses the warp that one scheduler fetches for. Combinational. The first class that has a
// candidate wins, and within it the warps take turns:
//
//   1. new warps, since dispatch reckons a warp's age from its first instruction
//   2. under greedy-then-oldest, the warp that has just issued, so that it can go on
//   3. warps whose instruction buffer is empty
//   4. the rest
module fetch_arbiter #(
  parameter  int Slots      = 24,
  parameter  int RoundRobin = 0,
  localparam int SlotBits   = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                clk_i, rst_ni,
  input  logic [Slots-1:0]    candidates_i,
  input  logic [Slots-1:0]    new_i, just_issued_i, empty_i,
  output logic                valid_o,
  output logic [SlotBits-1:0] slot_o
);
  logic [Slots-1:0] fresh, greedy, starved, contenders, ahead, choice;
  logic [Slots-1:0] ahead_q;  // these have yet to have their turn in this round
  logic             takes_turn;

  assign fresh   = candidates_i & new_i;
  assign greedy  = RoundRobin != 0 ? '0 : candidates_i & just_issued_i;
  assign starved = candidates_i & empty_i;

  always_comb
    if (fresh != '0)        contenders = fresh;
    else if (greedy != '0)  contenders = greedy;
    else if (starved != '0) contenders = starved;
    else                    contenders = candidates_i;

  assign ahead = contenders & ahead_q;

  wg_priority_select #(.Width(Slots)) u_select (
    .request_i(ahead != '0 ? ahead : contenders), .grant_o(choice)
  );
  wg_encoder #(.Width(Slots)) u_encoder (.one_hot_i(choice), .index_o(slot_o));

  assign valid_o    = candidates_i != '0;
  assign takes_turn = valid_o && greedy == '0;

  always_ff @(posedge clk_i)
    if (!rst_ni)         ahead_q <= '0;
    else if (takes_turn) ahead_q <= {Slots{1'b1}} << slot_o << 1;
endmodule
