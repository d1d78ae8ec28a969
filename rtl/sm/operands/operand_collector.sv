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
  input  logic                 clk_i, rst_ni,

  input  logic                 allocate_i,
  input  words_t               wanted_i,
  input  address_t [Words-1:0] addresses_i,

  output logic [Banks-1:0]     request_o,
  output register_t            request_index_o[Banks],
  input  register_t            read_index_i[Banks],  // what the banks read in this clock

  output logic                 predicates_arrive_o,
  output words_t               arriving_o,
  output bank_t [Words-1:0]    arriving_from_o,
  output logic                 left_waiting_o,       // a word's bank reads for another
  output logic                 gathering_o           // something has yet to arrive
);
  words_t               waiting, waiting_q, served;
  address_t [Words-1:0] addresses, addresses_q;

  assign waiting   = allocate_i ? wanted_i : waiting_q;
  assign addresses = allocate_i ? addresses_i : addresses_q;

  // Of several words in one bank, it asks for the lowest.
  always_comb begin
    request_o       = '0;
    request_index_o = '{default: '0};
    for (int w = Words - 1; w >= 0; w--) begin
      if (waiting[w]) begin
        request_o[int'(addresses[w].bank)]       = 1'b1;
        request_index_o[int'(addresses[w].bank)] = addresses[w].index;
      end
    end
  end

  always_comb begin
    served = '0;
    for (int w = 0; w < Words; w++) begin
      if (waiting[w]) served[w] = read_index_i[int'(addresses[w].bank)] == addresses[w].index;
    end
  end

  always_ff @(posedge clk_i) if (allocate_i) addresses_q <= addresses_i;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {waiting_q, arriving_o, predicates_arrive_o} <= '0;
    end else if (allocate_i || gathering_o) begin
      waiting_q           <= waiting & ~served;
      arriving_o          <= served;
      predicates_arrive_o <= allocate_i;
    end

  always_comb for (int w = 0; w < Words; w++) arriving_from_o[w] = addresses_q[w].bank;

  assign left_waiting_o = waiting_q != '0;
  assign gathering_o    = left_waiting_o || arriving_o != '0 || predicates_arrive_o;

`ifndef SYNTHESIS
  it_has_finished_before_it_is_allocated: assert property (@(posedge clk_i) disable iff (!rst_ni)
    allocate_i |-> !gathering_o);
`endif
endmodule
