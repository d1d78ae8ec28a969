// Prints what decode_pkg makes of each word of a file, for decoder_test.cpp.
module decoder_check
  import decode_pkg::*;
;
  instruction_t in;
  uses_t        uses;
  class_e       op_class;
  unit_e        unit;
  int           file;

  initial begin
    file = $fopen("words.txt", "r");
    while ($fscanf(file, "%h", in) == 1) begin
      if (is_legal(in.op, in.mods)) begin
        uses     = operands_of(in.op, in.mods);
        op_class = class_of(in.op);
        unit     = unit_of(op_class);
        $write("%0d %0d | %0d %0d %0d %0d %0d %0d %0d | %0d %0d | ", op_class, unit,
               uses.d, uses.a, uses.b, uses.c, uses.writes_p, uses.reads_p, uses.immediate,
               needs_token_stack(in.op), needs_barrier_registers(in.op));
        $write("%0d %0d %0d %0d %0d %0d | ", in.guard.index, in.guard.negated, in.p_in.index,
               in.p_in.negated, in.p_out, in.d);
        $write("%0d %0d %0d %0d %0d %0d | ", in.a.kind, in.a.index, in.b.kind, in.b.index,
               in.c.kind, in.c.index);
        $display("%0d %0d %0d %0d", in.immediate, in.reserved, ZeroRegister, TruePredicate);
      end else begin
        $display("illegal");
      end
    end
    $fclose(file);
  end
endmodule
