// Finds the space of one lane's address, and judges the access. Combinational.
//
//   space               allows              is inside if
//   global              everything          the address has 48 bits; the chip knows the allocations
//   constant            loads               always, for the same reason
//   shared              everything          its bytes are below the block's size
//   local               loads and stores    ... the thread's
//   parameter           loads               ... the parameters'
//
// A load may stray up to ReadSlack bytes outside those last three, as compilers let it.
module address_check
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  op_e          op_i,
  input  space_e       space_i,
  input  access_size_e size_i,
  input  bounds_t      bounds_i,
  input  word_t        low_i, high_i,  // the address
  output space_e       space_o,        // never generic
  output logic         stray_o,        // it starts outside its space
  output fault_e       fault_o
);
  localparam word_t ReadSlack = 4096;

  always_comb
    if (space_i != SpaceGeneric)        space_o = space_i;
    else if (high_i == SharedWindow)    space_o = SpaceShared;
    else if (high_i == LocalWindow)     space_o = SpaceLocal;
    else if (high_i == ParameterWindow) space_o = SpaceParam;
    else                                space_o = SpaceGlobal;

  logic  allowed, aligned, starts_inside, ends_inside, is_near;
  word_t bound, last;

  always_comb
    case (space_o)
      SpaceConstant, SpaceParam: allowed = op_i == OpLd;
      SpaceLocal:                allowed = op_i inside {OpLd, OpSt};
      default:                   allowed = 1'b1;
    endcase

  always_comb
    case (space_o)
      SpaceShared: bound = word_t'(bounds_i.shared_bytes);
      SpaceLocal:  bound = word_t'(bounds_i.local_bytes);
      default:     bound = word_t'(bounds_i.parameter_bytes);
    endcase

  assign aligned = (low_i & word_t'(last_byte(size_i))) == '0;
  assign last    = low_i | word_t'(last_byte(size_i));  // the address of its last byte, if aligned

  always_comb
    case (space_o)
      SpaceGlobal:   {starts_inside, ends_inside, is_near} =
                         {3{high_i >> (AddressBits - WordBits) == '0}};
      SpaceConstant: {starts_inside, ends_inside, is_near} = '1;
      default: begin
        starts_inside = low_i < bound;
        ends_inside   = last < bound;
        is_near       = last < bound + ReadSlack || low_i >= -ReadSlack;  // addresses wrap
      end
    endcase

  assign stray_o = !starts_inside;

  always_comb
    if (!allowed)          fault_o = FaultAddress;
    else if (!aligned)     fault_o = starts_inside ? FaultAlignment : FaultAddress;
    else if (op_i == OpLd) fault_o = is_near ? FaultNone : FaultAddress;
    else                   fault_o = ends_inside ? FaultNone : FaultAddress;
endmodule
