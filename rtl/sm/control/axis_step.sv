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
  localparam int Bits = $bits(lane_t);

  threads_t reach;
  lane_t    beyond, more_wraps, remainder;
  logic     wraps;

  assign reach  = from_i + threads_t'(steps_i);
  assign wraps  = reach >= size_i;
  assign beyond = lane_t'(reach - size_i);

  // A restoring divider, of `beyond` by the size. Each row brings a bit down, and subtracts the
  // size if it fits. The first rows have fewer bits to subtract from.
  for (genvar row = 0; row < Bits; row++) begin : g_row
    logic [row:0] partial, difference, rest;
    logic         borrow, fits;

    if (row == 0) begin : g_first
      assign partial = beyond[Bits-1];
    end else begin : g_later
      assign partial = {g_row[row-1].rest, beyond[Bits-1-row]};
    end

    assign {borrow, difference}   = {1'b0, partial} - {1'b0, size_i[row:0]};
    assign fits                   = !borrow && size_i >> (row + 1) == '0;
    assign rest                   = fits ? difference : partial;
    assign more_wraps[Bits-1-row] = fits;
  end

  assign remainder = g_row[Bits-1].rest;

  assign to_o    = wraps ? threads_t'(remainder) : reach;
  assign wraps_o = wraps ? {1'b0, more_wraps} + 1'b1 : '0;
endmodule
