// Gives each bank's read port to the oldest collector that asks for it. Combinational.
// The oldest of all wins every bank that it wants, so no collector waits for ever.
module bank_arbiter
  import sm_pkg::*;
#(
  parameter int Banks = 8, Collectors = 4
) (
  input  logic [Banks-1:0]      request_i[Collectors],
  input  register_t             request_index_i[Collectors][Banks],
  input  logic [Collectors-1:0] older_i[Collectors],

  output logic [Banks-1:0]      read_o,
  output register_t             read_index_o[Banks]
);
  logic [Banks-1:0] grant[Collectors];

  always_comb
    for (int c = 0; c < Collectors; c++) begin
      grant[c] = request_i[c];
      for (int other = 0; other < Collectors; other++) begin
        if (older_i[c][other]) grant[c] &= ~request_i[other];
      end
    end

  always_comb begin
    read_o = '0;
    for (int c = 0; c < Collectors; c++) read_o |= request_i[c];
  end

  always_comb begin
    read_index_o = '{default: '0};
    for (int c = 0; c < Collectors; c++) begin
      for (int b = 0; b < Banks; b++) if (grant[c][b]) read_index_o[b] |= request_index_i[c][b];
    end
  end
endmodule
