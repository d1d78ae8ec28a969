// The control of one operand collector: it asks the banks for an instruction's registers until it
// has them all. collector_buffers holds what it has gathered.
//
// Each word is first waiting, then arriving, for the one clock in which its bank gives it, and then
// there. The collector asks in the very clock in which it is allocated. It needs no grant: it
// watches what each bank reads, so one read serves all words that wait for that register.
module operand_collector
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Banks = 8
) (
  input  logic              clk_i, rst_ni,

  input  logic              allocate_i,
  input  words_t            wanted_i,
  input  addresses_t        addresses_i,

  // To bank_arbiter, and from it
  output words_t            waiting_o,
  output addresses_t        addresses_o,
  input  register_t         read_index_i[Banks],

  // To collector_buffers
  output logic              is_new_o,        // it was allocated in the last clock
  output words_t            arriving_o,
  output bank_t [Words-1:0] arriving_from_o,

  output logic              left_waiting_o,  // a word's bank read another in the last clock
  output logic              gathering_o      // something has yet to arrive
);
  words_t     waiting_q, served;
  addresses_t addresses_q;

  assign waiting_o   = allocate_i ? wanted_i : waiting_q;
  assign addresses_o = allocate_i ? addresses_i : addresses_q;

  always_comb begin
    served = '0;
    for (int w = 0; w < Words; w++) begin
      if (waiting_o[w]) served[w] = read_index_i[int'(addresses_o[w].bank)] == addresses_o[w].index;
    end
  end

  always_ff @(posedge clk_i) if (allocate_i) addresses_q <= addresses_i;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {waiting_q, arriving_o, is_new_o} <= '0;
    end else if (allocate_i || gathering_o) begin
      waiting_q  <= waiting_o & ~served;
      arriving_o <= served;
      is_new_o   <= allocate_i;
    end

  always_comb for (int w = 0; w < Words; w++) arriving_from_o[w] = addresses_q[w].bank;

  assign left_waiting_o = waiting_q != '0;
  assign gathering_o    = left_waiting_o || arriving_o != '0 || is_new_o;

`ifndef SYNTHESIS
  it_has_finished_before_it_is_allocated: assert property (@(posedge clk_i) disable iff (!rst_ni)
    allocate_i |-> !gathering_o);
`endif
endmodule
