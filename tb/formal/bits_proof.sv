// The INT32 unit's shifter, field mask, crossbar, logic unit, comparator and counters equal their
// plain definitions for every input, and so do the leading-zero counters. A definition says where
// one bit of the result comes from, and shares no structure with the RTL. The solver picks the bit,
// so all 32 are proved.
module bits_proof
  import isa_pkg::*;
  import unit_pkg::*;
(
  input logic                        clk_i,
  input op_e                         op_i,
  input mods_t                       mods_i,
  input word_t                       a_i, b_i, c_i,
  input logic                        p_i,
  input logic [$clog2(WordBits)-1:0] bit_i
);
  // ---- Counts of leading zeros ----

  function automatic int zeros_above(dword_t value);
    int zeros = $bits(value);
    for (int i = 0; i < $bits(value); i++) if (value[i]) zeros = $high(value) - i;
    return zeros;
  endfunction

  // Powers of two, and widths whose trees are uneven.
  localparam int Widths[8] = '{1, 3, 5, 7, 27, 32, 53, 64};

  dword_t                   pair;
  int                       pair_zeros;
  logic [$size(Widths)-1:0] tree_is_right;

  assign pair       = {b_i, a_i};
  assign pair_zeros = zeros_above(pair);

  for (genvar i = 0; i < $size(Widths); i++) begin : g_tree
    localparam int Width = Widths[i];

    logic [$clog2(Width+1)-1:0] count;

    wg_leading_zeros #(.Width(Width)) u_tree (
      .value_i(pair[$high(pair) -: Width]), .count_o(count)
    );

    assign tree_is_right[i] = int'(count) == (pair_zeros < Width ? pair_zeros : Width);
  end

  // ---- Results that are numbers ----

  logic  a_fill, b_fill;  // what stands above a word: its sign, or zeros
  logic  less;
  word_t zeros, found, ones;

  assign a_fill = mods_i.is_signed && a_i[31];
  assign b_fill = mods_i.is_signed && b_i[31];
  assign less   = signed'({a_fill, a_i}) < signed'({b_fill, b_i});
  assign zeros  = zeros_above({a_fill ? ~a_i : a_i, ~word_t'(0)});
  assign found  = mods_i.mode == FindLeadingZeros ? zeros :
                  zeros == WordBits               ? '1 :
                  mods_i.mode == FindShiftAmount  ? zeros : WordBits - 1 - zeros;
  assign ones   = word_t'(6'($countones(a_i[31:16])) + 6'($countones(a_i[15:0])));

  // ---- Which byte of b:a goes to this bit's byte, in PRMT ----

  logic [2:0] target, column, origin;
  logic       spreads_sign;

  assign target       = 3'(bit_i / 8);
  assign column       = 3'(c_i % 4);
  assign spreads_sign = mods_i.mode == PermuteIndex && c_i[4*target + 3];

  always_comb begin
    case (mods_i.mode)
      PermuteIndex: origin = c_i[4*target +: 3];
      PermuteF4e:   origin = column + target;
      PermuteB4e:   origin = column - target;
      PermuteRc8:   origin = column;
      PermuteEcl:   origin = target > column ? target : column;
      PermuteEcr:   origin = target < column ? target : column;
      default:      origin = {1'b0, column[0], target[0]};
    endcase
  end

  // ---- The bit is source[from]. Below the source are zeros, and above it copies of its top. ----

  typedef logic signed [WordBits+1:0] index_t;  // wide enough for any count, either way
  localparam index_t Nowhere = -1, Word = WordBits, Top = 2 * WordBits;

  typedef logic [Top:0] source_t;

  index_t  here, b_count, c_count, places, position, length, from;
  word_t   a, b, bitwise;
  source_t source;

  assign here     = index_t'(bit_i);
  assign b_count  = index_t'(b_i);
  assign c_count  = index_t'(c_i);
  assign position = index_t'(b_i[7:0]);
  assign length   = index_t'(b_i[15:8]);
  assign a        = mods_i.neg_a ? ~a_i : a_i;
  assign b        = mods_i.neg_b ? ~b_i : b_i;
  assign bitwise  = mods_i.mode == LogicAnd ? a & b : mods_i.mode == LogicOr ? a | b : a ^ b;

  always_comb begin
    case (mods_i.mode)
      FunnelLeftWrap,  FunnelRightWrap:  places = index_t'(c_i % WordBits);
      FunnelLeftClamp, FunnelRightClamp: places = c_count > Word ? Word : c_count;
      default:                           places = c_count;
    endcase
  end

  always_comb begin
    case (op_i)
      OpSel, OpImin, OpImax, OpShf, OpPrmt: source = {b_fill, pair};
      OpBfi:   source = {1'b0, c_i, a_i};
      OpLop:   source = source_t'(bitwise);
      OpPopc:  source = source_t'(ones);
      OpFlo:   source = source_t'(found);
      default: source = {{WordBits + 1{a_fill}}, a_i};
    endcase
  end

  always_comb begin
    case (op_i)
      OpSel:   from = p_i ? here : here + Word;
      OpImin:  from = less ? here : here + Word;
      OpImax:  from = less ? here + Word : here;
      OpShl:   from = here - b_count;
      OpShr:   from = here + b_count;
      OpShf:   from = mods_i.mode <= FunnelLeft64 ? here + Word - places : here + places;
      OpBrev:  from = Word - 1 - here;
      OpBfe:   from = here < length                   ? position + here :
                      mods_i.is_signed && length != 0 ? position + length - 1 : Nowhere;
      OpBfi:   from = here >= position && here < position + length ? here - position : here + Word;
      OpPrmt:  from = index_t'({origin, spreads_sign ? 3'd7 : bit_i[2:0]});
      default: from = here;
    endcase
  end

  logic defined, has_definition;

  assign defined        = from < 0 ? 1'b0 : from >= Top ? source[Top] : source[from];
  assign has_definition = op_i inside {OpMov, OpSel, OpImin, OpImax, [OpLop:OpPopc]} ||
                          op_i == OpFlo && mods_i.mode <= FindLeadingZeros;

  // ---- The unit. The tag carries the bit's number, and what the bit should be. ----

  typedef struct packed {
    logic                    expected;
    logic [$bits(bit_i)-1:0] index;
  } claim_t;

  logic   rst_n = 1'b0;
  logic   valid;
  dword_t d;
  tag_t   tag;
  claim_t claim;
  op_e    s1_op_q, s2_op_q;

  always_ff @(posedge clk_i) begin
    rst_n   <= 1'b1;
    s1_op_q <= op_i;
    s2_op_q <= s1_op_q;
  end

  int32_unit #(.Lanes(1)) u_int32 (
    .clk_i, .op_i, .mods_i, .a_i, .b_i, .p_i,
    .rst_ni(rst_n), .valid_i(has_definition), .tag_i(tag_t'({defined, bit_i})), .active_i(1'b1),
    .c_i(dword_t'(c_i)), .valid_o(valid), .tag_o(tag), .d_o(d), .p_o()
  );

  assign claim = claim_t'(tag);

  always_comb begin
    trees_count: assert (tree_is_right == '1);
    counts_64:   assert (int'(lzc_pkg::leading_zeros64(pair)) == pair_zeros);
    counts_32:   assert (int'(lzc_pkg::leading_zeros32(b_i)) == zeros_above({b_i, ~word_t'(0)}));
    as_defined:  assert (!rst_n || !valid || d[{1'b0, claim.index}] == claim.expected);
  end

  always_comb if (rst_n && valid && word_t'(d) == 22) begin
    sel_gives_22:  cover (s2_op_q == OpSel);
    imin_gives_22: cover (s2_op_q == OpImin);
    lop_gives_22:  cover (s2_op_q == OpLop);
    shl_gives_22:  cover (s2_op_q == OpShl);
    shr_gives_22:  cover (s2_op_q == OpShr);
    shf_gives_22:  cover (s2_op_q == OpShf);
    brev_gives_22: cover (s2_op_q == OpBrev);
    bfe_gives_22:  cover (s2_op_q == OpBfe);
    bfi_gives_22:  cover (s2_op_q == OpBfi);
    prmt_gives_22: cover (s2_op_q == OpPrmt);
    popc_gives_22: cover (s2_op_q == OpPopc);
    flo_gives_22:  cover (s2_op_q == OpFlo);
  end
endmodule
