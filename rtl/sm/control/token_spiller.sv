// Moves a group of tokens between a SIMT stack and local memory, through a shift register.
//
//   a spill:  Gather ─▶ Request ─▶ Await
//   a fill:             Request ─▶ Await ─▶ Scatter
//
// Gather reads the stack's RAM and Scatter writes it: a token a clock, the oldest first.
module token_spiller
  import unit_pkg::*;
  import sm_pkg::*;
  import control_pkg::*;
(
  input  logic        clk_i, rst_ni,
  input  logic        spill_i, fill_i,  // either stands until it is done
  output logic        done_o,
  output logic        overflow_o,       // with done_o

  // The stack's RAM, at the nth token of the group
  output logic [$clog2(SpillTokens)-1:0] nth_o,
  output logic        read_o,
  input  token_t      token_i,          // in the next clock
  output logic        write_o,
  output token_t      token_o,

  output logic        spill_valid_o,
  input  logic        spill_ready_i,
  output spill_data_t spill_data_o,
  input  logic        spill_done_i, spill_overflow_i,
  input  spill_data_t spill_data_i,

  output logic        idle_o
);
  // A token's two words in memory.
  typedef struct packed {
    lanes_t      lanes;
    scope_t      below;
    logic [WordBits-$bits(scope_t)-$bits(pc_t)-$bits(token_kind_e)-1:0] zeros;
    pc_t         pc;
    token_kind_e kind;
  } stored_t;

  spill_phase_e              phase_d, phase_q;
  logic                      is_last;
  stored_t                   gathered;
  stored_t [SpillTokens-1:0] group_q;

  assign read_o        = phase_q == Gather;
  assign spill_valid_o = phase_q == Request;
  assign write_o       = phase_q == Scatter;
  assign is_last       = &nth_o;
  assign overflow_o    = spill_done_i && spill_overflow_i;
  assign done_o        = spill_done_i && (spill_i || spill_overflow_i) || write_o && is_last;

  always_comb
    if (done_o)            phase_d = Rest;
    else if (spill_done_i) phase_d = Scatter;
    else
      unique case (phase_q)
        Rest:       phase_d = spill_i ? Gather : fill_i ? Request : Rest;
        Gather:     phase_d = is_last ? GatherLast : Gather;
        GatherLast: phase_d = Request;
        Request:    phase_d = spill_ready_i ? Await : Request;
        default:    phase_d = phase_q;
      endcase

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      phase_q <= Rest;
      nth_o   <= '0;
    end else begin
      phase_q <= phase_d;
      if (read_o || write_o) nth_o <= nth_o + 1'b1;
    end

  // Tokens enter at the top and leave at the bottom. What enters in the first clock of Gather is
  // not yet one of them, and has left again by the end.
  assign gathered = '{lanes: token_i.lanes, below: token_i.below, pc: token_i.pc,
                      kind: token_i.kind, zeros: '0};
  assign token_o  = '{lanes: group_q[0].lanes, below: group_q[0].below, pc: group_q[0].pc,
                      kind: group_q[0].kind};

  always_ff @(posedge clk_i)
    if (spill_done_i)                                      group_q <= spill_data_i;
    else if (phase_q inside {Gather, GatherLast, Scatter}) group_q <= {gathered,
                                                                       group_q[SpillTokens-1:1]};

  assign spill_data_o = group_q;
  assign idle_o       = phase_d == phase_q && phase_q inside {Rest, Request, Await};

`ifndef SYNTHESIS
  memory_answers_only_a_request: assert property (@(posedge clk_i) disable iff (!rst_ni)
    spill_done_i |-> phase_q == Await || spill_valid_o && spill_ready_i);
`endif
endmodule
