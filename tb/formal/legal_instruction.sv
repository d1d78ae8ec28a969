// For proofs: makes any instruction of the solver's free bits, and never an illegal one.
module legal_instruction
  import dispatch_pkg::*;
#(
  parameter int Quads         = 2,  // of registers; 0 for instructions that have no hazards
  parameter int Ports         = 4,
  parameter int ExclusivePort = 'b0010,
  parameter int LongestHold   = 3
) (
  input  instruction_t free_i,
  output instruction_t legal_o
);
  // The scoreboard treats a mask's bits alike, so any mask will do, aligned or not.
  function automatic operand_t legal(operand_t free);
    return Quads == 0 ? '0 : '{quad: free.quad & (Quads - 1), mask: free.mask & 'b11};
  endfunction

  localparam int PT = Predicates;

  ports_t ports;
  hold_t  hold;
  logic   exclusive;

  assign ports     = ports_t'(Ports'(free_i.demand.ports));
  assign hold      = hold_t'($clog2(LongestHold)'(free_i.demand.hold));
  assign exclusive = free_i.demand.exclusive && ExclusivePort != 0;

  always_comb begin
    legal_o = '0;
    for (int i = 0; i < Sources; i++) legal_o.sources[i] = legal(free_i.sources[i]);
    legal_o.result.registers = legal(free_i.result.registers);
    legal_o.result.predicate = Quads != 0 && free_i.result.predicate[0] ? 0 : PT;
    legal_o.predicates[0]    = Quads != 0 && free_i.predicates[0];
    legal_o.reads_late       = Quads != 0 && free_i.reads_late;
    legal_o.demand.exclusive = exclusive;
    legal_o.demand.hold      = hold < hold_t'(LongestHold) ? hold + 1'b1 : hold_t'(1);
    legal_o.demand.ports     = exclusive ? ports_t'(ExclusivePort) : ports | ports_t'(ports == '0);
  end
endmodule
