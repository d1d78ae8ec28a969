// The scoreboard of one warp scheduler: which of its warps could issue without a hazard.
//
// Every register and predicate of every warp has a pending bit. Issue sets the bits of what the
// instruction writes, and its release clears them. A warp is ready when its instruction on offer
// reads nothing pending (read after write) and writes nothing pending (write after write).
//
// Only an offer or a release can make a warp ready. So readiness is remembered, and a clock looks
// up just the warps that had such an event at the last edge: a few read ports, and not one a warp.
//
// Latency 1: an offer or a release shows in ready_o after the next edge.
module scoreboard #(
  parameter  int Slots        = 24,  // warps
  parameter  int Registers    = 64,  // of a warp
  parameter  int IssueWidth   = 1,
  localparam int OfferLanes   = dispatch_pkg::OfferLanes,
  localparam int ReleaseLanes = IssueWidth + 1
) (
  input  logic                                clk_i, rst_ni,

  // A warp's next instruction and, with an IssueWidth of 2, the one after it
  input  logic [OfferLanes-1:0]               offer_valid_i,
  input  logic [OfferLanes*8-1:0]             offer_slot_i,
  input  logic [OfferLanes*IssueWidth*64-1:0] offer_footprint_i,

  // Results that can now be read
  input  logic [ReleaseLanes-1:0]             release_valid_i,
  input  logic [ReleaseLanes*8-1:0]           release_slot_i,
  input  logic [ReleaseLanes*20-1:0]          release_writes_i,

  // What issues in this clock
  input  logic [IssueWidth-1:0]               issue_valid_i,
  input  dispatch_pkg::slot_t                 issue_slot_i,

  output logic [Slots-1:0]                    ready_o,    // the first instruction may issue
  output logic [Slots-1:0]                    pairable_o  // if it does, so may the second
);
  localparam int Depth     = 2 ** $clog2(Slots);  // of the memories, in warps
  localparam int PlaceBits = Registers < 64 ? $clog2(Registers) : 6;  // a register's, in its word
  localparam int WordBits  = 2 ** PlaceBits;
  localparam int Words     = (Registers + WordBits - 1) / WordBits;   // for each warp
  localparam int RowBits   = Depth * Words > 1 ? $clog2(Depth * Words) : 1;

  logic [63:0]         footprint_q[Depth*IssueWidth];  // of the instructions on offer
  logic [WordBits-1:0] pending_registers_q[Depth*Words];
  logic [7:0]          pending_predicates_q[Depth];

  // What instruction i of a warp's offer writes.
  function automatic dispatch_pkg::writes_t writes_of(input int slot, input int i);
    writes_of = footprint_q[IssueWidth*slot + i][dispatch_pkg::WritesAt +: 20];
  endfunction

  // ---- Pending bits ----
  function automatic int word_of(input int slot, input logic [7:0] number);  // of a register
    word_of = Words*slot + 32'(number) / WordBits % Words;
  endfunction

  task automatic mark(input int slot, input dispatch_pkg::writes_t writes, input logic pending);
    logic [7:0]         predicate, base;
    logic [3:0]         mask;
    logic [RowBits-1:0] word;
    logic [2:0]         predicate_index;
    {predicate, base, mask} = writes;
    word            = RowBits'(word_of(slot, base));
    predicate_index = 3'(dispatch_pkg::index_of(64'(predicate)));
    for (int r = 0; r < 4; r++) begin
      if (mask[r]) pending_registers_q[word][base[PlaceBits-1:0] | PlaceBits'(r)] <= pending;
    end
    if (|predicate) pending_predicates_q[slot][predicate_index] <= pending;
  endtask

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      for (int slot = 0; slot < Slots; slot++) begin
        for (int word = 0; word < Words; word++) pending_registers_q[Words*slot + word] <= '0;
        pending_predicates_q[slot] <= '0;
      end
    end else begin
      for (int i = 0; i < IssueWidth; i++) begin
        if (issue_valid_i[i]) mark(32'(issue_slot_i), writes_of(32'(issue_slot_i), i), 1'b1);
      end
      // Releases come last, since one may arrive at the very edge that ends its issue.
      for (int lane = 0; lane < ReleaseLanes; lane++) begin
        if (release_valid_i[lane]) begin
          mark(32'(release_slot_i[8*lane +: 8]), release_writes_i[20*lane +: 20], 1'b0);
        end
      end
    end
  end

  // ---- Hazards ----
  // Does instruction i of a warp's offer read or write anything that is pending?
  function automatic logic has_hazard(input int slot, input int i);
    dispatch_pkg::footprint_t footprint;
    logic [7:0]               base, predicates_read, predicate_written;
    logic [3:0]               mask, clashes;
    footprint = footprint_q[IssueWidth*slot + i];
    clashes   = '0;
    for (int operand = 0; operand < 4; operand++) begin  // a, b and c are read; d is written
      {base, mask} = footprint[12*operand +: 12];
      clashes |= mask & 4'(pending_registers_q[word_of(slot, base)] >> base[PlaceBits-1:0]);
    end
    {predicates_read, predicate_written} = footprint[dispatch_pkg::PredicatesAt +: 16];
    has_hazard = |clashes || |((predicates_read | predicate_written) & pending_predicates_q[slot]);
  endfunction

  // Operands are aligned, so two can meet only within one group of four registers.
  function automatic logic overlap(input logic [11:0] x, y);
    overlap = x[11:6] == y[11:6] && |((x[3:0] << x[5:4]) & (y[3:0] << y[5:4]));
  endfunction

  // Does the second instruction of a warp's offer read or write anything that the first writes?
  function automatic logic pair_is_dependent(input int slot);
    dispatch_pkg::footprint_t footprint;
    logic [11:0]              first_d;
    logic [7:0]               first_predicate, predicates_read, predicate_written;
    {first_predicate, first_d} = writes_of(slot, 0);
    footprint = footprint_q[IssueWidth*slot + 1];
    {predicates_read, predicate_written} = footprint[dispatch_pkg::PredicatesAt +: 16];
    pair_is_dependent = |((predicates_read | predicate_written) & first_predicate);
    for (int operand = 0; operand < 4; operand++) begin
      pair_is_dependent |= overlap(first_d, footprint[12*operand +: 12]);
    end
  endfunction

  // ---- Readiness: as it was, but for the warps that are looked up ----
  localparam int Lookups = OfferLanes + ReleaseLanes;

  logic [Slots-1:0]     offered_q, ready_q, pairable_q;
  logic [Lookups-1:0]   lookup_valid_q;
  logic [Lookups*8-1:0] lookup_slot_q;

  always_comb begin : look_up
    int               slot;
    logic [Slots-1:0] warp;
    {slot, warp} = '0;
    ready_o      = ready_q;
    pairable_o   = pairable_q;
    for (int lane = 0; lane < Lookups; lane++) begin
      if (lookup_valid_q[lane]) begin
        slot = 32'(lookup_slot_q[8*lane +: 8]);
        warp = offered_q & (Slots'(1) << slot);
        ready_o &= ~warp;
        ready_o |= warp & {Slots{!has_hazard(slot, 0)}};
        if (IssueWidth == 2) begin
          pairable_o &= ~warp;
          pairable_o |= warp & {Slots{!has_hazard(slot, 1) && !pair_is_dependent(slot)}};
        end
      end
    end
  end

  // Issue uses up a warp's offer. The next one may arrive at the same edge.
  always_ff @(posedge clk_i) begin : take_offers
    logic [Slots-1:0] issued, offered;
    issued  = Slots'(issue_valid_i[0]) << issue_slot_i;
    offered = offered_q & ~issued;
    for (int lane = 0; lane < OfferLanes; lane++) begin
      if (offer_valid_i[lane]) begin
        offered |= Slots'(1) << offer_slot_i[8*lane +: 8];
        for (int i = 0; i < IssueWidth; i++) begin
          footprint_q[IssueWidth*offer_slot_i[8*lane +: 8] + i] <=
              offer_footprint_i[64*(IssueWidth*lane + i) +: 64];
        end
      end
    end
    offered_q      <= offered;
    ready_q        <= ready_o & ~issued;
    pairable_q     <= pairable_o;
    lookup_valid_q <= {release_valid_i, offer_valid_i};
    lookup_slot_q  <= {release_slot_i, offer_slot_i};
    if (!rst_ni) {offered_q, ready_q, pairable_q, lookup_valid_q} <= '0;
  end

`ifndef SYNTHESIS
  // What was remembered must still hold when the warp issues.
  always @(posedge clk_i) if (rst_ni && issue_valid_i[0]) begin : rules
    int slot;
    slot = 32'(issue_slot_i);
    issue_was_offered:   assert (offered_q[slot]);
    issue_has_no_hazard: assert (!has_hazard(slot, 0));
    if (IssueWidth == 2 && issue_valid_i[IssueWidth-1]) begin
      pair_has_no_hazard: assert (!has_hazard(slot, 1) && !pair_is_dependent(slot));
    end
  end
`endif
endmodule
