// The INT32 unit's shifts and bit operations, and the leading-zero counters, equal their plain
// definitions for every input. A definition says where one bit of the result comes from, and shares
// nothing with the RTL's word-wide tricks. The solver picks the bit, so all 32 are proved.
module bits_proof (
  input logic           clk_i,
  input isa_pkg::op_e   op_i,
  input isa_pkg::mods_t mods_i,
  input logic [31:0]    a_i, b_i, c_i,
  input logic [4:0]     bit_i
);
  // ---- Counts ----

  function automatic logic [6:0] zeros_above(input logic [63:0] value);
    zeros_above = 64;
    for (int i = 0; i < 64; i++) zeros_above = value[i] ? 7'(63 - i) : zeros_above;
  endfunction

  logic        a_fill, b_fill;  // what stands above a word: its sign, or zeros
  logic [31:0] zeros, found, ones;

  assign a_fill = mods_i.is_signed && a_i[31];
  assign b_fill = mods_i.is_signed && b_i[31];
  assign zeros  = 32'(zeros_above({a_fill ? ~a_i : a_i, 32'hffff_ffff}));
  assign found  = mods_i.mode == isa_pkg::FindLeadingZeros ? zeros :
                  zeros == 32                              ? 32'hffff_ffff :
                  mods_i.mode == isa_pkg::FindShiftAmount  ? zeros : 31 - zeros;
  assign ones   = 32'(6'($countones(a_i[31:16])) + 6'($countones(a_i[15:0])));

  // ---- The bit is source[from]. Below the source are zeros, and above it copies of its top. ----

  typedef logic [33:0] index_t;  // two's complement, and wide enough for any count
  localparam index_t Nowhere = ~34'd0;

  index_t      here, places, position, length, from;
  logic [64:0] source;
  logic [3:0]  selector;

  assign here     = 34'(bit_i);
  assign position = 34'(b_i[7:0]);
  assign length   = 34'(b_i[15:8]);
  assign selector = c_i[4 * bit_i[4:3] +: 4];

  always_comb begin
    case (mods_i.mode)
      isa_pkg::FunnelLeftWrap,  isa_pkg::FunnelRightWrap:  places = 34'(c_i[4:0]);
      isa_pkg::FunnelLeftClamp, isa_pkg::FunnelRightClamp: places = c_i > 32 ? 32 : 34'(c_i);
      default:                                             places = 34'(c_i);
    endcase

    source = {{33{a_fill}}, a_i};
    from   = here;
    case (op_i)
      isa_pkg::OpShl:  from = here - 34'(b_i);
      isa_pkg::OpShr:  from = here + 34'(b_i);
      isa_pkg::OpBrev: from = 31 - here;
      isa_pkg::OpShf: begin
        source = {b_fill, b_i, a_i};
        from   = mods_i.mode <= isa_pkg::FunnelLeft64 ? here + 32 - places : here + places;
      end
      isa_pkg::OpBfe:
        from = here < length                   ? position + here :
               mods_i.is_signed && length != 0 ? position + length - 1 : Nowhere;
      isa_pkg::OpBfi: begin
        source = {1'b0, c_i, a_i};
        from   = here >= position && here < position + length ? here - position : here + 32;
      end
      isa_pkg::OpPrmt: begin
        source = {1'b0, b_i, a_i};
        from   = 34'({selector[2:0], selector[3] ? 3'd7 : bit_i[2:0]});
      end
      isa_pkg::OpPopc: source = 65'(ones);
      default:         source = 65'(found);
    endcase
  end

  logic defined, has_definition;  // the named modes of PRMT are only tables of selectors

  assign defined        = from[33] ? 1'b0 : from > 64 ? source[64] : source[from[6:0]];
  assign has_definition = op_i >= isa_pkg::OpShl && op_i <= isa_pkg::OpFlo &&
                          (op_i != isa_pkg::OpPrmt || mods_i.mode == isa_pkg::PermuteIndex);

  // ---- The unit. The tag carries the bit's number, and what the bit should be. ----

  logic        rst_n = 1'b0;
  logic [63:0] d;
  logic [7:0]  tag, s1_op_q, s2_op_q;
  logic        valid;

  always_ff @(posedge clk_i) {rst_n, s1_op_q, s2_op_q} <= {1'b1, op_i, s1_op_q};

  int32_unit #(.Lanes(1)) u_int32 (
    .clk_i, .op_i, .mods_i, .a_i, .b_i,
    .rst_ni(rst_n), .valid_i(has_definition), .tag_i({2'b0, defined, bit_i}), .active_i(1'b1),
    .c_i(64'(c_i)), .p_i(1'b0), .valid_o(valid), .tag_o(tag), .d_o(d), .p_o()
  );

  always_comb begin
    counts_64:  assert (lzc_pkg::leading_zeros64({b_i, a_i}) == zeros_above({b_i, a_i}));
    counts_32:  assert (7'(lzc_pkg::leading_zeros32(a_i)) == zeros_above({a_i, 32'hffff_ffff}));
    as_defined: assert (!rst_n || !valid || d[6'(tag[4:0])] == tag[5]);
  end

  always_comb if (rst_n && valid && d[31:0] == 32'd22) begin
    shl_gives_22:  cover (s2_op_q == isa_pkg::OpShl);
    shr_gives_22:  cover (s2_op_q == isa_pkg::OpShr);
    shf_gives_22:  cover (s2_op_q == isa_pkg::OpShf);
    brev_gives_22: cover (s2_op_q == isa_pkg::OpBrev);
    bfe_gives_22:  cover (s2_op_q == isa_pkg::OpBfe);
    bfi_gives_22:  cover (s2_op_q == isa_pkg::OpBfi);
    prmt_gives_22: cover (s2_op_q == isa_pkg::OpPrmt);
    popc_gives_22: cover (s2_op_q == isa_pkg::OpPopc);
    flo_gives_22:  cover (s2_op_q == isa_pkg::OpFlo);
  end
endmodule
