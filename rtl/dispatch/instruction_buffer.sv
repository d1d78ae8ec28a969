// The instruction buffers of one scheduler: for each warp a ring of Places checked instructions.
// Of each it keeps what the choice needs: its ports, and whether it has a hazard.
//
// A check writes at the tail, and an issue reads at the head. The choice looks only at each warp's
// first instruction, so when a warp issues, the buffer *promotes* the next one to the ready vector.
// There is no flush: fetch stops at a branch, so whatever is in a buffer will issue.
module instruction_buffer
  import dispatch_pkg::*;
#(
  parameter  int Slots      = 24,
  parameter  int IssueWidth = 1,
  parameter  int Releases   = 1,
  localparam int Places     = BufferDepth * IssueWidth,
  localparam int PlaceBits  = $clog2(Places),
  localparam int SlotBits   = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                                 clk_i, rst_ni,

  // Write
  input  logic [IssueWidth-1:0]                check_valid_i,
  input  logic [SlotBits-1:0]                  check_slot_i,
  input  demand_t [IssueWidth-1:0]             check_i,
  input  hazard_t [IssueWidth-1:0]             check_hazard_i,
  output logic [IssueWidth-1:0][PlaceBits-1:0] check_place_o,

  // Wake-up: new verdicts on a warp's places, and the one for its first instruction
  input  logic [Releases-1:0]                  wake_valid_i,
  input  logic [Releases-1:0][SlotBits-1:0]    wake_slot_i,
  input  hazard_t [Releases-1:0][Places-1:0]   wake_hazards_i,
  output hazard_t [Releases-1:0]               wake_hazard_o,

  // Read: the oldest instructions of the chosen warp, and which of them issue
  input  logic                                 chosen_i,
  input  logic [SlotBits-1:0]                  chosen_slot_i,
  output demand_t [IssueWidth-1:0]             head_o,
  output logic [IssueWidth-1:0]                head_ready_o,  // it is there, and has no hazard
  input  logic [IssueWidth-1:0]                issue_valid_i,

  // The instruction that is then the warp's first, if it has one
  output logic                                 promotion_o,
  output demand_t                              promoted_o,
  output hazard_t                              promoted_hazard_o,

  output logic [Slots-1:0]                     full_o  // too few free places for two more checks
);
  // A pointer has one bit more than a place, which tells a full ring from an empty one.
  typedef logic [PlaceBits:0]   pointer_t;
  typedef logic [PlaceBits-1:0] place_t;

  demand_t              entries_q[Slots][Places];
  hazard_t [Places-1:0] hazards_q[Slots];
  pointer_t             head_q[2**SlotBits], tail_q[2**SlotBits];

  function automatic pointer_t count(logic [IssueWidth-1:0] valid);
    return valid[IssueWidth-1] ? pointer_t'(IssueWidth) : pointer_t'(1);
  endfunction

  // ---- Write. A check comes after a wake-up, which knows nothing yet of the new places. ----
  pointer_t tail, tail_d, held_after_check;

  assign tail             = tail_q[check_slot_i];
  assign tail_d           = tail + count(check_valid_i);
  assign held_after_check = tail_d - head_q[check_slot_i];

  for (genvar i = 0; i < IssueWidth; i++) begin : g_write
    assign check_place_o[i] = place_t'(tail + pointer_t'(i));
  end

  always_ff @(posedge clk_i) begin
    for (int r = 0; r < Releases; r++) begin
      if (wake_valid_i[r]) hazards_q[wake_slot_i[r]] <= wake_hazards_i[r];
    end
    for (int i = 0; i < IssueWidth; i++) begin
      if (check_valid_i[i]) begin
        entries_q[check_slot_i][check_place_o[i]] <= check_i[i];
        hazards_q[check_slot_i][check_place_o[i]] <= check_hazard_i[i];
      end
    end
  end

  for (genvar r = 0; r < Releases; r++) begin : g_wake
    assign wake_hazard_o[r] = wake_hazards_i[r][place_t'(head_q[wake_slot_i[r]])];
  end

  // ---- Read ----
  pointer_t             head, head_d, stored;  // of the chosen warp
  hazard_t [Places-1:0] hazards;

  assign head    = head_q[chosen_slot_i];
  assign head_d  = head + count(issue_valid_i);
  assign stored  = tail_q[chosen_slot_i] - head;
  assign hazards = hazards_q[chosen_slot_i];

  for (genvar i = 0; i < IssueWidth; i++) begin : g_read
    place_t place;

    assign place           = place_t'(head + pointer_t'(i));
    assign head_o[i]       = entries_q[chosen_slot_i][place];
    assign head_ready_o[i] = stored > pointer_t'(i) && !hazards[place].blocked;
  end

  always_ff @(posedge clk_i)
    if (!rst_ni)       head_q                <= '{default: '0};
    else if (chosen_i) head_q[chosen_slot_i] <= head_d;

  always_ff @(posedge clk_i)
    if (!rst_ni)               tail_q               <= '{default: '0};
    else if (check_valid_i[0]) tail_q[check_slot_i] <= tail_d;

  // ---- Promotion. The next instruction may be the one being written, or just woken. ----
  logic                 remains, refilled;
  hazard_t [Places-1:0] latest_hazards;

  assign remains  = stored != count(issue_valid_i);
  assign refilled = check_valid_i[0] && check_slot_i == chosen_slot_i;

  always_comb begin
    latest_hazards = hazards;
    for (int r = 0; r < Releases; r++) begin
      if (wake_valid_i[r] && wake_slot_i[r] == chosen_slot_i) latest_hazards = wake_hazards_i[r];
    end
  end

  assign promotion_o       = chosen_i && (remains || refilled);
  assign promoted_o        = remains ? entries_q[chosen_slot_i][place_t'(head_d)] : check_i[0];
  assign promoted_hazard_o = remains ? latest_hazards[place_t'(head_d)] : check_hazard_i[0];

  // ---- Room, for the check that may be under way and for the next from decode ----
  localparam pointer_t MostHeld = pointer_t'(Places - 2 * IssueWidth);

  pointer_t         held_after_issue;
  logic [Slots-1:0] full_d;

  assign held_after_issue = (refilled ? held_after_check : stored) - count(issue_valid_i);

  always_comb begin
    full_d = full_o;
    if (check_valid_i[0] && held_after_check > MostHeld) full_d[check_slot_i]  = 1'b1;
    if (chosen_i && held_after_issue <= MostHeld)        full_d[chosen_slot_i] = 1'b0;
  end

  always_ff @(posedge clk_i)
    if (!rst_ni)                           full_o <= '0;
    else if (check_valid_i[0] || chosen_i) full_o <= full_d;

`ifndef SYNTHESIS
  the_buffer_never_overflows: assert property (@(posedge clk_i) disable iff (!rst_ni)
    check_valid_i[0] |-> held_after_check <= pointer_t'(Places));
  what_issues_is_there_and_unblocked: assert property (@(posedge clk_i) disable iff (!rst_ni)
    chosen_i |-> (issue_valid_i & ~head_ready_o) == '0);
`endif
endmodule
