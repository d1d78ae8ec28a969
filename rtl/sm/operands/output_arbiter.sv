// Chooses the collector for one output: the oldest that is ready for it. It keeps to that
// one until it is taken, and after the first half of a TEX it waits for the second. It adds no
// clock, and its choice comes from registers alone.
module output_arbiter #(
  parameter  int Collectors = 4,
  localparam int IndexBits  = Collectors > 1 ? $clog2(Collectors) : 1
) (
  input  logic                  clk_i, rst_ni,

  input  logic [Collectors-1:0] candidates_i,
  input  logic [Collectors-1:0] older_i[Collectors],
  input  logic [Collectors-1:0] is_upper_i,

  output logic                  valid_o,
  output logic [IndexBits-1:0]  choice_o,
  input  logic                  more_i,  // the chosen one is the first half of a TEX
  input  logic                  ready_i,
  output logic [Collectors-1:0] leave_o,

  output logic                  idle_o
);
  logic [Collectors-1:0] refused_q;       // it was valid in the last clock, and not taken
  logic                  awaits_upper_q;  // the last to be taken was a first half
  logic [Collectors-1:0] contenders, oldest;

  assign contenders = refused_q != '0 ? refused_q
                    : awaits_upper_q  ? candidates_i & is_upper_i
                                      : candidates_i;

  always_comb begin
    oldest = '0;
    for (int c = 0; c < Collectors; c++) begin
      if (contenders[c]) oldest[c] = (older_i[c] & contenders) == '0;
    end
  end

  wg_encoder #(.Width(Collectors)) u_choice (.one_hot_i(oldest), .index_o(choice_o));

  assign valid_o = contenders != '0;
  assign leave_o = ready_i ? oldest : '0;
  assign idle_o  = !valid_o || (!ready_i && refused_q != '0);

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {refused_q, awaits_upper_q} <= '0;
    end else if (valid_o) begin
      refused_q <= oldest & ~leave_o;
      if (ready_i) awaits_upper_q <= more_i;
    end

`ifndef SYNTHESIS
  one_contender_is_the_oldest: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_o |-> $onehot(oldest));
  no_upper_half_comes_before_its_lower: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_o && !awaits_upper_q |-> (oldest & is_upper_i) == '0);
`endif
endmodule
