// Lets several channels take turns at one. Combinational; the caller selects the payload by
// `choice_o`. The turn goes round, and a choice stands until it is taken.
module wg_arbiter #(
  parameter  int Inputs    = 2,
  localparam int IndexBits = Inputs > 1 ? $clog2(Inputs) : 1
) (
  input  logic                 clk_i, rst_ni,
  input  logic [Inputs-1:0]    in_valid_i,
  output logic [Inputs-1:0]    in_ready_o,
  output logic                 out_valid_o,
  input  logic                 out_ready_i,
  output logic [IndexBits-1:0] choice_o
);
  logic [Inputs-1:0] first_d, first_q;  // these come before the others
  logic [Inputs-1:0] contenders, grant;

  assign contenders = (in_valid_i & first_q) != '0 ? in_valid_i & first_q : in_valid_i;

  wg_priority_select #(.Width(Inputs)) u_select (.request_i(contenders), .grant_o(grant));
  wg_encoder #(.Width(Inputs)) u_encoder (.one_hot_i(grant), .index_o(choice_o));

  assign out_valid_o = in_valid_i != '0;
  assign in_ready_o  = out_ready_i ? grant : '0;

  // The round goes on from the chosen input, or from the one above it if it has had its turn.
  assign first_d = ({Inputs{1'b1}} << choice_o) & ~in_ready_o;

  always_ff @(posedge clk_i)
    if (!rst_ni)          first_q <= '0;
    else if (out_valid_o) first_q <= first_d;
endmodule
