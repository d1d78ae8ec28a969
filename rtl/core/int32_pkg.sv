// The integer operations that take more than an operator to say. docs/isa.md defines each.
package int32_pkg;

  // What S2 does with the terms x and y that S1 leaves.
  typedef enum logic [1:0] {
    Pass,          // nothing: x is the result
    Add,           // x + y + carry
    AddSaturated,  // the same, clamped to the signed range
    AddWide        // the same, in 64 bits
  } finish_e;

  // ---- Comparison and logic ----

  function automatic logic less_than(input logic [31:0] a, b, input logic is_signed);
    less_than = {a[31] ^ is_signed, a[30:0]} < {b[31] ^ is_signed, b[30:0]};
  endfunction

  // `true_if` has a bit for each compare_pkg::relation_e; `how` is an isa_pkg::combine_e.
  function automatic logic compare(input logic [31:0] a, b, input logic is_signed,
                                   input logic [3:0] true_if, input logic [1:0] how, input logic p);
    logic less, equal, outcome;
    less    = less_than(a, b, is_signed);
    equal   = a == b;
    outcome = |(true_if & {1'b0, !less & !equal, equal, less});
    // Where the high words of a chain are equal, the comparison of the low words decides.
    if (how == isa_pkg::CombineChain) compare = equal ? p : outcome;
    else                              compare = compare_pkg::combine(how, outcome, p);
  endfunction

  function automatic logic [31:0] invert_if(input logic invert, input logic [31:0] x);
    invert_if = x ^ {32{invert}};
  endfunction

  function automatic logic [31:0] bitwise(input logic [3:0] mode, input logic [31:0] a, b);
    case (mode)
      isa_pkg::LogicAnd: bitwise = a & b;
      isa_pkg::LogicOr:  bitwise = a | b;
      default:           bitwise = a ^ b;
    endcase
  endfunction

  // ---- Multiplication ----

  // The part of a * b that `mode` asks for, from bit 0 up. The multiplier is unsigned. It takes a
  // negative factor for 2 ** 32 more than it is, so the other factor comes off the high word.
  function automatic logic [63:0] multiply(input logic [3:0] mode, input logic is_signed,
                                           input logic [31:0] a, b);
    logic        narrow;
    logic [31:0] x, y, excess;
    logic [63:0] product;
    narrow  = mode == isa_pkg::MulLow24 || mode == isa_pkg::MulHigh24;
    x       = narrow ? {{8{is_signed & a[23]}}, a[23:0]} : a;
    y       = narrow ? {{8{is_signed & b[23]}}, b[23:0]} : b;
    excess  = ({32{is_signed & x[31]}} & y) + ({32{is_signed & y[31]}} & x);
    product = x * y - {excess, 32'b0};
    case (mode)
      isa_pkg::MulHigh:   multiply = product >> 32;
      isa_pkg::MulHigh24: multiply = product >> 16;
      default:            multiply = product;
    endcase
  endfunction

  // ---- Shifts. A count is never taken modulo the width unless the mode says so. ----

  function automatic logic [31:0] shift_right(input logic [31:0] x, count, input logic is_signed);
    logic [31:0] fill;
    fill        = {32{is_signed & x[31]}};
    shift_right = ((x ^ fill) >> count) ^ fill;  // zeros that enter the inverse come out as ones
  endfunction

  // One word of `pair` after a shift: the high word going left, the low word going right.
  function automatic logic [31:0] funnel_shift(input logic [3:0] mode, input logic is_signed,
                                               input logic [63:0] pair, input logic [31:0] count);
    logic [31:0] places;
    logic [63:0] fill;
    case (mode)
      isa_pkg::FunnelLeftWrap,  isa_pkg::FunnelRightWrap:  places = count & 31;
      isa_pkg::FunnelLeftClamp, isa_pkg::FunnelRightClamp: places = count < 32 ? count : 32;
      default:                                             places = count;
    endcase
    fill = {64{is_signed & pair[63]}};
    if (mode < isa_pkg::FunnelRightWrap) funnel_shift = 32'(pair << places >> 32);
    else                                 funnel_shift = 32'(((pair ^ fill) >> places) ^ fill);
  endfunction

  // ---- Bit fields and bytes ----

  function automatic logic [31:0] low_ones(input logic [7:0] length);
    low_ones = ~(32'hffff_ffff << length);
  endfunction

  // A field that runs off the top of a signed word goes on in copies of the word's sign.
  function automatic logic [31:0] extract_field(input logic [31:0] x, input logic is_signed,
                                                input logic [7:0] position, length);
    logic [31:0] shifted, mask;
    logic        negative;
    shifted       = shift_right(x, 32'(position), is_signed);
    mask          = low_ones(length);
    negative      = is_signed && |(shifted & mask & ~(mask >> 1));  // the field's top bit
    extract_field = negative ? shifted | ~mask : shifted & mask;
  endfunction

  function automatic logic [31:0] insert_field(input logic [31:0] x, base,
                                               input logic [7:0] position, length);
    logic [31:0] mask;
    mask         = low_ones(length) << position;
    insert_field = (base & ~mask) | (x << position & mask);
  endfunction

  // Each nibble of the selector makes one byte of the result. Its low three bits pick a byte, and
  // its top bit asks for that byte's sign instead. A named mode is a table of four selectors.
  function automatic logic [31:0] permute(input logic [3:0] mode, input logic [63:0] bytes,
                                          input logic [15:0] control);
    logic [63:0] selectors;
    logic [15:0] selector;
    logic [7:0]  picked;
    case (mode)            // control[1:0] =   3    2    1    0
      isa_pkg::PermuteF4e: selectors = 64'h6543_5432_4321_3210;
      isa_pkg::PermuteB4e: selectors = 64'h0123_7012_6701_5670;
      isa_pkg::PermuteRc8: selectors = 64'h3333_2222_1111_0000;
      isa_pkg::PermuteEcl: selectors = 64'h3333_3222_3211_3210;
      isa_pkg::PermuteEcr: selectors = 64'h3210_2210_1110_0000;
      default:             selectors = 64'h3232_1010_3232_1010;  // PermuteRc16
    endcase
    selector = mode == isa_pkg::PermuteIndex ? control : selectors[16*control[1:0] +: 16];
    for (int i = 0; i < 4; i++) begin
      picked            = bytes[8*selector[4*i +: 3] +: 8];
      permute[8*i +: 8] = selector[4*i+3] ? {8{picked[7]}} : picked;
    end
  endfunction

  // ---- Counting ----

  // Adds neighbouring counts in pairs: of 1 bit, then of 2, 4, 8 and 16.
  function automatic logic [31:0] count_ones(input logic [31:0] x);
    logic [31:0] counts;
    counts     = (x      & 32'h5555_5555) + (x      >> 1  & 32'h5555_5555);
    counts     = (counts & 32'h3333_3333) + (counts >> 2  & 32'h3333_3333);
    counts     = (counts & 32'h0707_0707) + (counts >> 4  & 32'h0707_0707);
    counts     = (counts & 32'h000f_000f) + (counts >> 8  & 32'h000f_000f);
    count_ones = (counts & 32'h0000_001f) + (counts >> 16 & 32'h0000_001f);
  endfunction

  // Swaps neighbouring groups: of 1 bit, then of 2, 4, 8 and 16. In gates this is only wires.
  function automatic logic [31:0] reverse_bits(input logic [31:0] x);
    logic [31:0] bits;
    bits         = (x    & 32'h5555_5555) << 1 | (x    >> 1 & 32'h5555_5555);
    bits         = (bits & 32'h3333_3333) << 2 | (bits >> 2 & 32'h3333_3333);
    bits         = (bits & 32'h0f0f_0f0f) << 4 | (bits >> 4 & 32'h0f0f_0f0f);
    bits         = (bits & 32'h00ff_00ff) << 8 | (bits >> 8 & 32'h00ff_00ff);
    reverse_bits = {bits[15:0], bits[31:16]};
  endfunction

  // In a negative signed word it is the leading zero that is found.
  function automatic logic [31:0] find_leading_one(input logic [3:0] mode, input logic is_signed,
                                                   input logic [31:0] x);
    logic [5:0] zeros;
    zeros = lzc_pkg::leading_zeros32(invert_if(is_signed & x[31], x));
    if      (mode == isa_pkg::FindLeadingZeros) find_leading_one = 32'(zeros);
    else if (zeros == 32)                       find_leading_one = '1;
    else if (mode == isa_pkg::FindShiftAmount)  find_leading_one = 32'(zeros);
    else                                        find_leading_one = 31 - 32'(zeros);
  endfunction

endpackage
