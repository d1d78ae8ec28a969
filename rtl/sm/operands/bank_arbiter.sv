// Gives each bank's read port to the oldest collector that waits for it, and there to the lowest
// word. Combinational. The oldest of all wins every bank that it wants, so none waits for ever.
module bank_arbiter
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Banks = 8, Collectors = 4
) (
  input  words_t                waiting_i[Collectors],
  input  addresses_t            addresses_i[Collectors],
  input  logic [Collectors-1:0] older_i[Collectors],

  output logic [Banks-1:0]      read_o,
  output register_t             read_index_o[Banks]
);
  logic [Banks-1:0] request[Collectors], grant[Collectors];

  always_comb
    for (int c = 0; c < Collectors; c++) begin
      request[c] = '0;
      for (int w = 0; w < Words; w++) begin
        if (waiting_i[c][w]) request[c] |= Banks'(1) << addresses_i[c][w].bank;
      end
    end

  always_comb
    for (int c = 0; c < Collectors; c++) begin
      grant[c] = request[c];
      for (int other = 0; other < Collectors; other++) begin
        if (older_i[c][other]) grant[c] &= ~request[other];
      end
    end

  always_comb begin
    read_o = '0;
    for (int c = 0; c < Collectors; c++) read_o |= request[c];
  end

  function automatic register_t lowest_in(bank_t bank, words_t unread, addresses_t places);
    register_t index = '0;
    for (int w = Words - 1; w >= 0; w--) begin
      if (unread[w] && places[w].bank == bank) index = places[w].index;
    end
    return index;
  endfunction

  always_comb begin
    read_index_o = '{default: '0};
    for (int c = 0; c < Collectors; c++) begin
      for (int b = 0; b < Banks; b++) begin
        if (grant[c][b]) read_index_o[b] |= lowest_in(bank_t'(b), waiting_i[c], addresses_i[c]);
      end
    end
  end
endmodule
