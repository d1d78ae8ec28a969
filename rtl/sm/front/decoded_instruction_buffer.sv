// The instruction buffers of one scheduler: for each warp a ring of decoded instructions. Dispatch
// keeps a ring in step with it, of only what its choice needs.
//
// The parts of an instruction arrive in exactly these three clocks, and each has a RAM of its own:
//
//   clock    0              1                  2                  3
//            decoded_i      parameter_i        tag_i              issued_o, at the soonest
//                                              issue_valid_i
module decoded_instruction_buffer
  import unit_pkg::*, sm_pkg::*, front_pkg::*;
#(
  parameter  int Slots    = 24,
  localparam int SlotBits = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                 clk_i, rst_ni,

  input  logic                 decoded_valid_i,
  input  logic [SlotBits-1:0]  decoded_slot_i,
  input  decoded_instruction_t decoded_i,
  input  dword_t               constant_i,
  input  logic                 reads_parameter_i,
  input  dword_t               parameter_i,
  input  dispatch_pkg::tag_t   tag_i,

  input  logic                 issue_valid_i,
  input  logic [SlotBits-1:0]  issue_slot_i,
  output logic                 issued_valid_o,
  output issued_t              issued_o,

  output logic [Slots-1:0]     room_o,  // for one that is being decoded, and for the next
  output logic [Slots-1:0]     empty_o, just_issued_o,
  output logic                 idle_o
);
  localparam int Places = dispatch_pkg::BufferDepth;

  typedef logic [$clog2(Places)-1:0] place_t;
  typedef logic [Slots-1:0]          slots_t;

  typedef struct packed {
    logic [SlotBits-1:0] slot;
    place_t              place;
  } address_t;

  localparam int Entries = Places * (Slots > 1 ? Slots : 2);

  decoded_instruction_t decoded_q[Entries];
  dword_t               constants_q[Entries];
  dispatch_pkg::tag_t   tags_q[Entries];
  place_t [Slots-1:0]   head_q, tail_q;

  // ---- Write ----

  typedef struct packed {
    address_t address;
    logic     reads_parameter;
    dword_t   constant;
  } s1_t;

  address_t tail, s2_q;
  s1_t      s1_d, s1_q;
  logic     s1_valid_q, s2_valid_q;

  assign tail = '{decoded_slot_i, tail_q[decoded_slot_i]};
  assign s1_d = '{tail, reads_parameter_i, constant_i};

  always_ff @(posedge clk_i)
    if (decoded_valid_i) begin
      decoded_q[tail] <= decoded_i;
      s1_q            <= s1_d;
    end

  always_ff @(posedge clk_i)
    if (s1_valid_q) begin
      constants_q[s1_q.address] <= s1_q.reads_parameter ? parameter_i : s1_q.constant;
      s2_q                      <= s1_q.address;
    end

  always_ff @(posedge clk_i) if (s2_valid_q) tags_q[s2_q] <= tag_i;

  // ---- Read ----

  address_t             head, read_q;
  decoded_instruction_t decoded;
  ticket_t              ticket;

  assign head = '{issue_slot_i, head_q[issue_slot_i]};

  always_ff @(posedge clk_i) if (issue_valid_i) read_q <= head;

  assign decoded = decoded_q[read_q];

  always_comb begin
    ticket     = decoded.ticket;
    ticket.tag = tags_q[read_q];
  end

  assign issued_o = '{ticket: ticket, action: decoded.action, guard: decoded.guard,
                      p_in: decoded.p_in, sources: decoded.sources, constant: constants_q[read_q]};

  // ---- Occupancy, as a thermometer code: row n has the warps that hold n or more ----

  slots_t enters, leaves, held[Places+2];

  assign enters         = decoded_valid_i ? slots_t'(1) << decoded_slot_i : '0;
  assign leaves         = issue_valid_i ? slots_t'(1) << issue_slot_i : '0;
  assign held[0]        = '1;
  assign held[Places+1] = '0;

  for (genvar n = 1; n <= Places; n++) begin : g_held
    slots_t held_d, held_q;

    assign held[n] = held_q;
    assign held_d  = (held[n-1] & enters & ~leaves) | (held[n+1] & leaves & ~enters) |
                     (held_q & ~(enters ^ leaves));

    always_ff @(posedge clk_i)
      if (!rst_ni)                               held_q <= '0;
      else if (decoded_valid_i || issue_valid_i) held_q <= held_d;
  end

  assign empty_o       = ~held[1];
  assign room_o        = ~held[Places-1];
  assign just_issued_o = issued_valid_o ? slots_t'(1) << read_q.slot : '0;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {head_q, tail_q} <= '0;
    end else begin
      if (decoded_valid_i) tail_q[tail.slot] <= tail.place + 1'b1;
      if (issue_valid_i)   head_q[head.slot] <= head.place + 1'b1;
    end

  always_ff @(posedge clk_i)
    if (!rst_ni) {s1_valid_q, s2_valid_q} <= '0;
    else         {s1_valid_q, s2_valid_q} <= {decoded_valid_i, s1_valid_q};

  always_ff @(posedge clk_i) issued_valid_o <= rst_ni && issue_valid_i;

  assign idle_o = !s1_valid_q && !s2_valid_q && !issued_valid_o;

`ifndef SYNTHESIS
  slots_t full;
  assign full = held[Places];

  a_ring_never_overflows: assert property (@(posedge clk_i) disable iff (!rst_ni)
    decoded_valid_i |-> !full[decoded_slot_i]);
  what_issues_was_decoded: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issue_valid_i |-> !empty_o[issue_slot_i]);
`endif
endmodule
