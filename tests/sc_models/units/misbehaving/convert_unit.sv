// Stands in for the conversion unit in the loader's tests: d = a + 1 after Depth clocks, unless the
// first lane's operand asks for one of the faults below.
module convert_unit #(
  parameter int Lanes = 1
) (
  input  logic                clk_i, rst_ni,
  input  logic                valid_i,
  input  logic [7:0]          op_i,
  input  logic [31:0]         mods_i,
  input  logic [7:0]          tag_i,
  input  logic [Lanes-1:0]    active_i,
  input  logic [64*Lanes-1:0] a_i,
  output logic                valid_o,
  output logic [7:0]          tag_o,
  output logic [64*Lanes-1:0] d_o
);
  `include "faults.svh"
  localparam int Depth = 7;

  typedef struct packed {
    logic                valid;
    logic [7:0]          tag;
    logic [64*Lanes-1:0] data;
  } stage_t;

  logic [31:0]         fault;
  logic [64*Lanes-1:0] sum;
  logic [63:0]         unreset_q;
  logic                ring, repeat_q;
  stage_t              s1_q;
  stage_t [Depth-2:0]  line_q;

  assign fault = valid_i ? a_i[31:0] : '0;
  assign ring = fault == Oscillate && !ring;

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    increment u_increment (.a_i(a_i[64*i+:64]), .d_o(sum[64*i+:64]));
  end

  always_ff @(posedge clk_i) begin
    s1_q.valid <= valid_i && fault != Drop || repeat_q;
    s1_q.tag   <= tag_i ^ 8'(fault == Mistag) ^ 8'(ring);
    s1_q.data  <= fault == ShowUnreset ? (64 * Lanes)'(unreset_q) : sum;
    repeat_q   <= fault == Repeat;
    line_q     <= {line_q[Depth-3:0], s1_q};
    if (op_i == '1) unreset_q <= a_i[63:0];
    if (!rst_ni) {s1_q, repeat_q, line_q} <= '0;
  end
  assign {valid_o, tag_o, d_o} = line_q[Depth-2];

  always @(posedge clk_i) begin
    logic [31:0] count;
    assert (fault != Assert) else $error("on request");
    if (fault == Finish) $finish;
    if (fault == Stop) $stop;
    if (fault == Display) $display("hello at %0t", $time);
    count = fault;
    while (fault == Spin && !count[31]) count = count ^ 1;
    if (fault == Spin) $display(count);
  end
endmodule
