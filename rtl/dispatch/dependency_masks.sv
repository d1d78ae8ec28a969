// For each instruction in a scheduler's buffers, the scoreboard entries that it waits for; and from
// those, whether it has a hazard.
//
// The masks are wide, so they lie in RAM, a row for each warp, and are read only when something
// happens to that warp. The buffer keeps just the verdict, two bits an instruction.
//   Check    writes the new masks into the row. It also clears freed entries from the older masks,
//            since their tags may now be given to younger instructions.
//   Wake-up  reads the row after a release. A mask that names no busy entry no longer blocks.
module dependency_masks
  import dispatch_pkg::*;
#(
  parameter  int Slots        = 24,
  parameter  int IssueWidth   = 1,
  parameter  int WriteEntries = 40,
  parameter  int Tags         = 48,
  parameter  int Releases     = 1,
  localparam int Places       = BufferDepth * IssueWidth,
  localparam int PlaceBits    = $clog2(Places),
  localparam int SlotBits     = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                                 clk_i,

  // From the scoreboard, but for the places in the warp's buffer. Slots come from registers.
  input  logic                                 check_valid_i,
  input  logic [SlotBits-1:0]                  check_slot_i,
  input  logic [IssueWidth-1:0][PlaceBits-1:0] check_place_i,
  input  logic [Tags-1:0]                      check_busy_i,
  input  logic [Tags-1:0]                      depends_i[IssueWidth],
  input  logic [WriteEntries-1:0]              new_loads_i,
  output hazard_t [IssueWidth-1:0]             check_hazard_o,

  input  logic [Releases-1:0][SlotBits-1:0]    wake_slot_i,
  input  logic [Tags-1:0]                      still_busy_i[Releases],
  output hazard_t [Releases-1:0][Places-1:0]   wake_hazards_o
);
  typedef logic [Tags-1:0]         mask_t;
  typedef logic [WriteEntries-1:0] loads_t;  // the entries that wait for memory

  function automatic hazard_t hazard_of(mask_t awaited, loads_t loads);
    return '{blocked: awaited != '0, on_load: (loads_t'(awaited) & loads) != '0};
  endfunction

  // ---- Check. A lane with no instruction writes a place that is free anyway. ----
  mask_t  masks_q[2**SlotBits][Places], masks_d[Places];
  loads_t loads_q[2**SlotBits], loads_d;

  assign loads_d = loads_q[check_slot_i] & loads_t'(check_busy_i) | new_loads_i;

  always_comb
    for (int place = 0; place < Places; place++) begin
      masks_d[place] = masks_q[check_slot_i][place] & check_busy_i;
      for (int i = 0; i < IssueWidth; i++) begin
        if (check_place_i[i] == PlaceBits'(place)) masks_d[place] = depends_i[i];
      end
    end

  always_ff @(posedge clk_i)
    if (check_valid_i) begin
      for (int place = 0; place < Places; place++) masks_q[check_slot_i][place] <= masks_d[place];
      loads_q[check_slot_i] <= loads_d;
    end

  for (genvar i = 0; i < IssueWidth; i++) begin : g_check
    assign check_hazard_o[i] = hazard_of(depends_i[i], loads_d);
  end

  // ---- Wake-up. A RAM has two read ports, so each release after the first reads a copy. ----
  for (genvar r = 0; r < Releases; r++) begin : g_wake
    mask_t  masks[Places];
    loads_t loads;

    if (r == 0) begin : g_second_port
      always_comb for (int p = 0; p < Places; p++) masks[p] = masks_q[wake_slot_i[r]][p];
      assign loads = loads_q[wake_slot_i[r]];
    end else begin : g_copy
      mask_t  masks_copy_q[2**SlotBits][Places];
      loads_t loads_copy_q[2**SlotBits];

      always_ff @(posedge clk_i)
        if (check_valid_i) begin
          for (int p = 0; p < Places; p++) masks_copy_q[check_slot_i][p] <= masks_d[p];
          loads_copy_q[check_slot_i] <= loads_d;
        end

      always_comb for (int p = 0; p < Places; p++) masks[p] = masks_copy_q[wake_slot_i[r]][p];
      assign loads = loads_copy_q[wake_slot_i[r]];
    end

    always_comb
      for (int p = 0; p < Places; p++) begin
        wake_hazards_o[r][p] = hazard_of(masks[p] & still_busy_i[r], loads);
      end
  end
endmodule
