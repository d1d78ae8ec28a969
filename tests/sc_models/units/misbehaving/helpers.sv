// A new module, in a file of another name.
module increment (
  input  logic [63:0] a_i,
  output logic [63:0] d_o
);
  assign d_o = a_i + 1;
endmodule
