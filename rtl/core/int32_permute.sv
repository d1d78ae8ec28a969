// PRMT: a crossbar that makes each byte of the result from any of eight. Combinational.
module int32_permute
  import isa_pkg::*;
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  permute_mode_e mode_i,
  input  word_t         a_i, b_i,   // bytes 0 to 3, and 4 to 7
  input  word_t         c_i,        // a selector for each byte, or a named mode's column
  output word_t         result_o
);
  typedef logic [ByteBits-1:0] byte_t;

  localparam int Bytes = WordBits / ByteBits;

  typedef struct packed {
    logic                       sign;   // fill the byte with copies of the source's top bit
    logic [$clog2(2*Bytes)-1:0] source;
  } selector_t;

  typedef selector_t [Bytes-1:0] selectors_t;

  // A named mode is a row of this table. A selector is one hexadecimal digit.
  //                                           c[1:0] =  3         2         1         0
  localparam selectors_t [3:0] ForwardExtract  = {16'h6543, 16'h5432, 16'h4321, 16'h3210};
  localparam selectors_t [3:0] BackwardExtract = {16'h0123, 16'h7012, 16'h6701, 16'h5670};
  localparam selectors_t [3:0] ReplicateByte   = {16'h3333, 16'h2222, 16'h1111, 16'h0000};
  localparam selectors_t [3:0] EdgeClampLeft   = {16'h3333, 16'h3222, 16'h3211, 16'h3210};
  localparam selectors_t [3:0] EdgeClampRight  = {16'h3210, 16'h2210, 16'h1110, 16'h0000};
  localparam selectors_t [3:0] ReplicateHalf   = {16'h3232, 16'h1010, 16'h3232, 16'h1010};

  selectors_t          selectors;
  byte_t [2*Bytes-1:0] sources;
  byte_t [Bytes-1:0]   result;

  always_comb begin
    unique case (mode_i)
      PermuteIndex: selectors = c_i[$bits(selectors_t)-1:0];
      PermuteF4e:   selectors = ForwardExtract[c_i[1:0]];
      PermuteB4e:   selectors = BackwardExtract[c_i[1:0]];
      PermuteRc8:   selectors = ReplicateByte[c_i[1:0]];
      PermuteEcl:   selectors = EdgeClampLeft[c_i[1:0]];
      PermuteEcr:   selectors = EdgeClampRight[c_i[1:0]];
      default:      selectors = ReplicateHalf[c_i[1:0]];  // PermuteRc16
    endcase
  end

  assign sources = {b_i, a_i};

  for (genvar i = 0; i < Bytes; i++) begin : g_byte
    byte_t picked;

    assign picked    = sources[selectors[i].source];
    assign result[i] = selectors[i].sign ? {ByteBits{picked[$high(picked)]}} : picked;
  end

  assign result_o = result;

  logic unused_c;  // four selectors fill only its low half
  assign unused_c = ^c_i[WordBits-1:$bits(selectors_t)];
endmodule
