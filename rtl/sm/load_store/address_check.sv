// Finds the space of each lane's address, and judges the access. Combinational.
//
//   space      allows            an address is inside it if
//   global     everything        it has AddressBits. The chip checks the allocations
//   constant   loads             always, as it is the start of global memory
//   shared     everything        it is below the block's size
//   local      loads and stores  it is below the thread's
//   parameter  loads             it is below that of the parameters
//
// A load may stray up to ReadSlack bytes outside those last three, as compilers let it.
// The lowest lane at fault names the fault, and then no lane has a route.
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
  input  lanes_t       lanes_i,
  input  row_t         low_i, high_i,
  output routes_t      routes_o,
  output fault_e       fault_o
);
  localparam word_t ReadSlack = 4096;

  function automatic lanes_t all_if(logic condition);
    return {WarpSize{condition}};
  endfunction

  // ---- The space: the instruction's, or else the window that the high word names ----

  lanes_t shared_window, local_window, parameter_window;
  lanes_t in_shared, in_local, in_parameter, in_constant, in_global, is_bounded;
  logic   is_generic;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_window
    assign shared_window[lane]    = high_i[lane] == SharedWindow;
    assign local_window[lane]     = high_i[lane] == LocalWindow;
    assign parameter_window[lane] = high_i[lane] == ParameterWindow;
  end

  assign is_generic   = space_i == SpaceGeneric;
  assign in_shared    = is_generic ? shared_window : all_if(space_i == SpaceShared);
  assign in_local     = is_generic ? local_window : all_if(space_i == SpaceLocal);
  assign in_parameter = is_generic ? parameter_window : all_if(space_i == SpaceParam);
  assign in_constant  = all_if(space_i == SpaceConstant);
  assign is_bounded   = in_shared | in_local | in_parameter;
  assign in_global    = ~(is_bounded | in_constant);

  // ---- Each lane's comparators ----

  word_t  within_value, slack;
  lanes_t aligned, is_virtual, starts_below, ends_below, wraps;

  assign within_value = word_t'(last_byte(size_i));
  assign slack        = op_i == OpLd ? ReadSlack : '0;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_compare
    word_t bound;

    assign bound = in_shared[lane] ? word_t'(bounds_i.shared_bytes) :
                   in_local[lane]  ? word_t'(bounds_i.local_bytes) :
                                     word_t'(bounds_i.parameter_bytes);

    assign aligned[lane]      = (low_i[lane] & within_value) == '0;
    assign is_virtual[lane]   = high_i[lane] >> (AddressBits - WordBits) == '0;
    assign starts_below[lane] = low_i[lane] < bound;
    assign ends_below[lane]   = (low_i[lane] | within_value) < bound + slack;  // if it is aligned
    assign wraps[lane]        = low_i[lane] >= -ReadSlack;                     // just below 0
  end

  // ---- The verdict ----

  lanes_t forbidden, in_device, starts_inside, fits, at_fault, first_at_fault, sound, routed;

  assign forbidden = all_if(writes_memory(op_i)) & (in_constant | in_parameter) |
                     all_if(is_atomic(op_i)) & in_local;

  assign in_device     = in_constant | in_global & is_virtual;
  assign starts_inside = in_device | is_bounded & starts_below;
  assign fits          = in_device | is_bounded & (ends_below | all_if(op_i == OpLd) & wraps);
  assign at_fault      = lanes_i & (forbidden | ~aligned | ~fits);

  wg_priority_select #(.Width(WarpSize)) u_first (.request_i(at_fault), .grant_o(first_at_fault));

  always_comb
    if (at_fault == '0)
      fault_o = FaultNone;
    else if ((first_at_fault & ~forbidden & ~aligned & starts_inside) != '0)
      fault_o = FaultAlignment;
    else
      fault_o = FaultAddress;

  assign sound  = at_fault == '0 ? lanes_i : '0;
  assign routed = sound & starts_inside;

  assign routes_o = '{to_shared:    routed & in_shared,
                      to_global:    routed & in_global,
                      to_local:     routed & in_local,
                      to_constant:  routed & in_constant,
                      to_parameter: routed & in_parameter,
                      stray:        sound & ~starts_inside};
endmodule
