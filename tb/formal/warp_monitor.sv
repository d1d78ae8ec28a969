// For proofs: watches one warp on the pins of its scheduler, and says what its issues must obey.
//
// It does not keep every instruction. The solver picks one as `earlier`, and one behind it as
// `later`; since it may pick any two, what holds for these holds for all.
module warp_monitor
  import dispatch_pkg::*;
#(
  parameter  int IssueWidth = 1,
  parameter  int Tags       = 8,
  localparam int Places     = BufferDepth * IssueWidth
) (
  input  logic                          clk_i, rst_ni,
  input  logic [IssueWidth-1:0]         taken_i,
  input  instruction_t [IssueWidth-1:0] decode_i,
  input  tags_t [IssueWidth-1:0]        tags_i,
  input  logic [Tags-1:0]               released_i,
  input  logic [IssueWidth-1:0]         issue_valid_i,

  // The solver's picks: the lane, if any; and whether it is the earlier one's sources that count
  input  logic [IssueWidth-1:0]         pick_earlier_i, pick_later_i,
  input  logic                          pick_sources_i,

  output logic [IssueWidth-1:0]         later_issues_o,  // in this lane
  output demand_t                       later_demand_o
);
  typedef logic [$clog2(Places + 1):0] count_t;

  // ---- The order of the buffer ----
  count_t held_q, ahead_q;  // instructions in it; and those before the later one
  count_t leaving;
  logic   later_waits_q, later_picked_q;

  assign leaving = count_t'($countones(issue_valid_i));

  always_comb
    for (int i = 0; i < IssueWidth; i++) begin
      later_issues_o[i] = later_waits_q && issue_valid_i[i] && ahead_q == count_t'(i);
    end

  // ---- The two instructions ----
  instruction_t earlier_q, later_q;
  logic         earlier_picked_q, by_sources_q, in_order_q, picks_earlier, picks_later;
  int           earlier_lane, later_lane;

  assign earlier_lane   = IssueWidth > 1 && !pick_earlier_i[0] ? 1 : 0;
  assign later_lane     = IssueWidth > 1 && !pick_later_i[0] ? 1 : 0;
  assign picks_earlier  = !earlier_picked_q && (pick_earlier_i & taken_i) >> earlier_lane & 1'b1;
  assign picks_later    = !later_picked_q && (pick_later_i & taken_i) >> later_lane & 1'b1;
  assign later_demand_o = later_q.demand;

  // A bit for each register and predicate.
  typedef logic [MaxRegisters+Predicates-1:0] names_t;

  function automatic names_t names_of(operand_t operand);
    return names_t'(operand.mask) << (QuadSize * operand.quad);
  endfunction
  function automatic names_t written(instruction_t it);
    return names_of(it.result.registers) |
           {Predicates'(1) << it.result.predicate, MaxRegisters'(0)};
  endfunction
  function automatic names_t sources(instruction_t it);
    return names_of(it.sources[0]) | names_of(it.sources[1]) | names_of(it.sources[2]);
  endfunction

  names_t touched;
  logic   conflict;

  assign touched  = sources(later_q) | written(later_q) | {later_q.predicates, MaxRegisters'(0)};
  assign conflict = in_order_q && (by_sources_q
      ? earlier_q.reads_late && (sources(earlier_q) & written(later_q)) != '0
      : (written(earlier_q) & touched) != '0);

  // ---- Tags, which come two clocks after their instruction was taken ----
  logic [IssueWidth-1:0] writes_q[2], reads_q[2], is_earlier_q[2];
  logic [Tags-1:0]       out_q, given, earlier_given, earlier_tag_q;
  logic                  given_twice, earlier_released_q;

  always_comb begin
    {given, earlier_given, given_twice} = '0;
    for (int i = 0; i < IssueWidth; i++) begin
      automatic logic [Tags-1:0] write = Tags'(writes_q[1][i]) << tags_i[i].write;
      automatic logic [Tags-1:0] read  = Tags'(reads_q[1][i]) << tags_i[i].read;
      given_twice |= ((out_q | given) & (write | read) | write & read) != '0;
      given       |= write | read;
      if (is_earlier_q[1][i]) earlier_given = by_sources_q ? read : write;
    end
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < IssueWidth; i++) begin
      writes_q[0][i]     <= taken_i[i] && written(decode_i[i]) != '0;
      reads_q[0][i]      <= taken_i[i] && decode_i[i].reads_late;
      is_earlier_q[0][i] <= picks_earlier && earlier_lane == i;
    end
    {writes_q[1], reads_q[1], is_earlier_q[1]} <= {writes_q[0], reads_q[0], is_earlier_q[0]};

    held_q             <= held_q + count_t'($countones(taken_i)) - leaving;
    ahead_q            <= ahead_q - leaving;
    out_q              <= (out_q | given) & ~released_i;
    earlier_tag_q      <= earlier_tag_q | earlier_given;
    if (((earlier_tag_q | earlier_given) & released_i) != '0) earlier_released_q <= 1'b1;
    if (later_issues_o != '0) later_waits_q <= 1'b0;
    if (picks_earlier) begin
      earlier_picked_q <= 1'b1;
      earlier_q        <= decode_i[earlier_lane];
      by_sources_q     <= pick_sources_i;
    end
    if (picks_later) begin
      {later_picked_q, later_waits_q} <= '1;
      later_q    <= decode_i[later_lane];
      in_order_q <= earlier_picked_q || (picks_earlier && earlier_lane < later_lane);
      ahead_q    <= held_q + count_t'(later_lane) - leaving;
    end
    if (!rst_ni) begin
      {held_q, out_q, earlier_tag_q, earlier_released_q} <= '0;
      {earlier_picked_q, later_picked_q, later_waits_q}  <= '0;
      for (int stage = 0; stage < 2; stage++) begin
        {writes_q[stage], reads_q[stage], is_earlier_q[stage]} <= '0;
      end
    end
  end

  always_comb if (rst_ni) begin
    releases_a_tag_that_it_was_given: assume ((released_i & ~(out_q | given)) == '0);

    issues_only_what_was_decoded: assert (leaving <= held_q);
    the_buffer_never_overflows:   assert (held_q <= count_t'(Places));
    a_tag_is_given_once:          assert (!given_twice);
    never_across_a_hazard:
      assert (later_issues_o == '0 || !conflict || earlier_released_q);
  end

  // For the cover points of the proof
  logic issues_after_write, issues_after_read;
  assign issues_after_write = later_issues_o != '0 && conflict && !by_sources_q;
  assign issues_after_read  = later_issues_o != '0 && conflict && by_sources_q;
endmodule
