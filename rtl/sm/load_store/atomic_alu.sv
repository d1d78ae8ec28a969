// What an integer atomic leaves in memory. Combinational.
module atomic_alu
  import decode_pkg::*;
#(
  parameter int Width = 32
) (
  input  atomic_mode_e     mode_i,
  input  logic             is_signed_i,  // matters only to the minimum and the maximum
  input  logic [Width-1:0] old_i, b_i, c_i,
  output logic [Width-1:0] new_o
);
  logic [Width-1:0] addend, sum;
  logic             is_below, is_equal, is_less;

  assign addend = mode_i == AtomicInc ? Width'(1) : mode_i == AtomicDec ? '1 : b_i;
  assign sum    = old_i + addend;

  // Signed order differs from unsigned only where the signs differ.
  assign is_below = old_i < b_i;
  assign is_equal = old_i == b_i;
  assign is_less  = is_below ^ (is_signed_i && old_i[Width-1] != b_i[Width-1]);

  always_comb
    case (mode_i)
      AtomicAdd:  new_o = sum;
      AtomicMin:  new_o = is_less ? old_i : b_i;
      AtomicMax:  new_o = is_less ? b_i : old_i;
      AtomicInc:  new_o = is_below ? sum : '0;                              // counts 0, 1 ... b, 0
      AtomicDec:  new_o = old_i != '0 && (is_below || is_equal) ? sum : b_i;  // and b ... 1, 0, b
      AtomicAnd:  new_o = old_i & b_i;
      AtomicOr:   new_o = old_i | b_i;
      AtomicXor:  new_o = old_i ^ b_i;
      AtomicExch: new_o = b_i;
      default:    new_o = is_equal ? c_i : old_i;
    endcase
endmodule
