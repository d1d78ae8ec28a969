// The votes at the barrier that each warp last waited for, which B2R reads. Combinational to read.
//
// A barrier may be in use again long before a warp reads its votes, so each warp has a copy. One
// release writes up to a whole block's copies, so they are flip-flops and not a RAM.
module barrier_votes
  import control_pkg::*;
#(
  parameter  int Warps    = 48,
  localparam int WarpBits = Warps > 1 ? $clog2(Warps) : 1
) (
  input  logic                clk_i,
  input  logic                start_valid_i,
  input  logic [WarpBits-1:0] start_warp_i,
  input  logic [Warps-1:0]    released_i,
  input  tally_t              tally_i,
  input  logic [WarpBits-1:0] warp_i,
  output tally_t              tally_o  // no votes, if it has not waited yet
);
  typedef logic [Warps-1:0] warps_t;

  unit_pkg::word_t [Warps-1:0] in_favour_d, in_favour_q;
  warps_t                      any_against_q, has_waited_q, started;

  always_comb
    for (int w = 0; w < Warps; w++) begin
      in_favour_d[w] = released_i[w] ? tally_i.in_favour : in_favour_q[w];
    end

  always_ff @(posedge clk_i)
    if (released_i != '0) begin
      in_favour_q   <= in_favour_d;
      any_against_q <= tally_i.any_against ? any_against_q | released_i
                                           : any_against_q & ~released_i;
    end

  assign started = start_valid_i ? warps_t'(1) << start_warp_i : '0;

  always_ff @(posedge clk_i) has_waited_q <= (has_waited_q | released_i) & ~started;

  assign tally_o = has_waited_q[warp_i] ? {any_against_q[warp_i], in_favour_q[warp_i]} : '0;
endmodule
