// Counts the instructions of each of a scheduler's warps that have been decoded and have not
// retired. Latency 1. One is decoded in a clock, and up to WritePorts retire.
module in_flight_counters
  import sm_pkg::*;
#(
  parameter  int Slots    = 24,
  localparam int SlotBits = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                                clk_i, rst_ni,
  input  logic                                decoded_valid_i,
  input  logic [SlotBits-1:0]                 decoded_slot_i,
  output logic                                full_o,  // that warp's count can go no higher
  input  logic [WritePorts-1:0]               retired_valid_i,
  input  logic [WritePorts-1:0][SlotBits-1:0] retired_slot_i,
  output logic [Slots-1:0]                    in_flight_o  // its count is not zero
);
  // Room for the largest scoreboard's results, and as many stores.
  typedef logic [$clog2(2 * dispatch_pkg::MaxTags)-1:0] count_t;

  // A count is the difference of two that only go up, so each of those has one kind of writer.
  count_t           decoded_q[Slots], retired_q[Slots], retired_d[WritePorts];
  logic [Slots-1:0] decoded, emptied;
  logic             changes;

  assign full_o  = count_t'(decoded_q[decoded_slot_i] - retired_q[decoded_slot_i]) == '1;
  assign decoded = decoded_valid_i ? Slots'(1) << decoded_slot_i : '0;
  assign changes = decoded_valid_i || retired_valid_i != '0;

  // Each port counts the lower ones that name its warp too, so the highest has the whole sum.
  always_comb
    for (int p = 0; p < WritePorts; p++) begin
      retired_d[p] = retired_q[retired_slot_i[p]] + 1'b1;
      for (int lower = 0; lower < p; lower++) begin
        if (retired_valid_i[lower] && retired_slot_i[lower] == retired_slot_i[p]) retired_d[p]++;
      end
    end

  always_comb begin
    emptied = '0;
    for (int p = 0; p < WritePorts; p++) begin
      if (retired_valid_i[p] && retired_d[p] == decoded_q[retired_slot_i[p]]) begin
        emptied[retired_slot_i[p]] = 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni)              decoded_q                 <= '{default: '0};
    else if (decoded_valid_i) decoded_q[decoded_slot_i] <= decoded_q[decoded_slot_i] + 1'b1;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      retired_q <= '{default: '0};
    end else begin
      for (int p = 0; p < WritePorts; p++) begin
        if (retired_valid_i[p]) retired_q[retired_slot_i[p]] <= retired_d[p];
      end
    end

  always_ff @(posedge clk_i)
    if (!rst_ni)      in_flight_o <= '0;
    else if (changes) in_flight_o <= (in_flight_o & ~emptied) | decoded;

`ifndef SYNTHESIS
  for (genvar p = 0; p < WritePorts; p++) begin : g_rules
    what_retires_was_in_flight: assert property (@(posedge clk_i) disable iff (!rst_ni)
      retired_valid_i[p] |-> in_flight_o[retired_slot_i[p]]);
  end
`endif
endmodule
