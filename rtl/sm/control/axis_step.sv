// Goes up to 32 threads further along one axis of a block, and counts how often it wraps round.
// Combinational. What is left after the first wrap is below 32, so a 5-bit divider does the rest.
module axis_step
  import sm_pkg::*;
(
  input  threads_t                  size_i,
  input  threads_t                  from_i,  // less than size_i
  input  logic [$clog2(WarpSize):0] steps_i,
  output threads_t                  to_o,
  output logic [$clog2(WarpSize):0] wraps_o
);
  threads_t reach;
  lane_t    beyond, more_wraps, remainder;
  logic     wraps, is_short;

  assign reach      = from_i + threads_t'(steps_i);
  assign wraps      = reach >= size_i;
  assign beyond     = lane_t'(reach - size_i);
  assign is_short   = size_i < threads_t'(WarpSize);
  assign more_wraps = is_short ? beyond / lane_t'(size_i) : '0;
  assign remainder  = is_short ? beyond % lane_t'(size_i) : beyond;

  assign to_o    = wraps ? threads_t'(remainder) : reach;
  assign wraps_o = wraps ? {1'b0, more_wraps} + 1'b1 : '0;
endmodule
