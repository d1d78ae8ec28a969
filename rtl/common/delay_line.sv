// Delays a valid bit, and the data that goes with it, by Depth clocks (at least 1). It runs beside
// a datapath and carries what the datapath has no use for, such as the caller's tag.
// Only the valid bits are reset, and a data register loads only when something valid arrives.
module delay_line #(
  parameter int Depth = 4,
  parameter int Width = 8
) (
  input  logic             clk_i,
  input  logic             rst_ni,   // synchronous
  input  logic             valid_i,
  input  logic [Width-1:0] data_i,
  output logic             valid_o,
  output logic [Width-1:0] data_o
);
  logic [Depth-1:0] valid_d, valid_q;  // bit 0 is the first stage

  assign {valid_o, valid_d} = {valid_q, valid_i};

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= valid_d;

  for (genvar stage = 0; stage < Depth; stage++) begin : g_stage
    logic [Width-1:0] data_q;

    if (stage == 0) begin : g_first
      always_ff @(posedge clk_i) if (valid_i) data_q <= data_i;
    end else begin : g_later
      always_ff @(posedge clk_i) if (valid_q[stage-1]) data_q <= g_stage[stage-1].data_q;
    end
  end

  assign data_o = g_stage[Depth-1].data_q;
endmodule
