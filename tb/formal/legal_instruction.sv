// For proofs: makes any instruction of the solver's free bits, and never an illegal one.
module legal_instruction #(
  parameter int Registers    = 8,
  parameter int Ports        = 3,
  parameter int LongestHold  = 3,
  parameter bit OnePredicate = 0   // it uses that, and no register
) (
  input  logic [63:0]              free_i,
  output dispatch_pkg::footprint_t footprint_o,
  output logic [16:0]              demand_o     // a demand_t
);
  // An operand is no register, or one, two or four at a multiple of that size.
  for (genvar i = 0; i < 4; i++) begin : g_operand
    logic [1:0] size;
    logic [7:0] base;
    logic [3:0] mask;

    assign size = free_i[10*i +: 2];
    assign mask = {size == 3, size == 3, size >= 2, size >= 1};
    assign base = free_i[10*i + 2 +: 8] & 8'(Registers - 1) & ~{6'b0, mask[2:1]};
    assign footprint_o[12*i +: 12] = OnePredicate ? '0 : {base, mask};
  end

  // Of two predicates, it reads any and writes at most one.
  logic [1:0] reads, writes;

  assign reads  = {free_i[41] && !OnePredicate, free_i[40]};
  assign writes = {free_i[43] && !OnePredicate && !free_i[42], free_i[42]};
  assign footprint_o[63:48] = {8'(reads), 8'(writes)};

  // Only FP64 is exclusive, and a chip has one port for it.
  logic       exclusive;
  logic [1:0] hold;

  assign exclusive = free_i[46];
  assign hold      = free_i[45:44] < 2'(LongestHold) ? free_i[45:44] + 2'd1 : 2'd1;
  assign demand_o  = {exclusive, 8'(hold), exclusive ? 8'd1 : 8'(free_i[48 +: Ports])};
endmodule
