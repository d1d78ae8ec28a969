// Finds the least recently used (LRU) way of a set. The set is read a clock ahead, with its tags.
//
// Each set has an age matrix in a RAM: row w is the set of ways that were used before w. The RAM
// needs no reset. A victim is wanted only when every candidate holds a line, so each has been
// touched, and the later touch of any two has put them in order.
module l1_replacement #(
  parameter  int Sets    = 64,
  parameter  int Ways    = 6,
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1
) (
  input  logic               clk_i,
  input  logic               read_i,
  input  logic [SetBits-1:0] read_set_i,
  input  logic [SetBits-1:0] set_i,         // that was read last, which the rest is about
  input  logic [Ways-1:0]    candidates_i,
  output logic [Ways-1:0]    victim_o,      // one of them
  input  logic               touch_i,
  input  logic [Ways-1:0]    touched_i      // one way
);
  logic [Ways-1:0][Ways-1:0] older_d, older_q;

  l1_forwarding_ram #(.Depth(Sets), .Width(Ways * Ways)) u_ages (
    .clk_i, .read_i,
    .read_address_i(read_set_i), .read_data_o(older_q),
    .write_i       (touch_i), .write_address_i(set_i), .write_data_i(older_d)
  );

  for (genvar way = 0; way < Ways; way++) begin : g_way
    assign victim_o[way] = candidates_i[way] && (older_q[way] & candidates_i) == '0;
    assign older_d[way]  = (touched_i[way] ? '1 : older_q[way]) & ~touched_i;
  end
endmodule
