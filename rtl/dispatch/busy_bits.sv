// The busy bit of each scoreboard entry, a row for each warp. In one clock a check may set bits and
// each release may clear one, and yet all of it is RAM with one write port and one read port.
//
// It is an XOR-based multi-ported memory. Each writer has a bank of its own, and flips bits there:
//
//     the check's bank    0 1 1 0     it has set bits 2 and 1
//     a release's bank    0 1 0 0     it has cleared bit 2
//     their XOR, the row  0 0 1 0
//
// Every writer needs the whole row, so each bank has a copy for each writer to read. A RAM cannot
// be reset: a flip-flop for each row says whether its bank has written it yet.
//
// Slots must come from registers. A row is read as it was before this clock's changes.
module busy_bits #(
  parameter  int Slots    = 24,
  parameter  int Tags     = 48,
  parameter  int Releases = 1,
  localparam int SlotBits = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                clk_i, rst_ni,

  input  logic                set_valid_i,
  input  logic [SlotBits-1:0] set_slot_i,
  output logic [Tags-1:0]     set_row_o,
  input  logic [Tags-1:0]     set_i,                   // bits that are 0, or are being cleared

  input  logic [Releases-1:0] clear_valid_i,
  input  logic [SlotBits-1:0] clear_slot_i[Releases],
  output logic [Tags-1:0]     clear_row_o[Releases],
  input  logic [Tags-1:0]     clear_i[Releases]        // bits that are 1
);
  localparam int Writers = Releases + 1;  // the check is the last

  for (genvar w = 0; w < Writers; w++) begin : g_writer
    logic                   valid;
    logic [SlotBits-1:0]    slot;
    logic [Tags-1:0]        flips, bank_d, row;
    logic [2**SlotBits-1:0] written_q;

    if (w < Releases) begin : g_clear
      assign valid          = clear_valid_i[w];
      assign slot           = clear_slot_i[w];
      assign flips          = clear_i[w];
      assign clear_row_o[w] = row;
    end else begin : g_set
      assign valid     = set_valid_i;
      assign slot      = set_slot_i;
      assign flips     = set_i;
      assign set_row_o = row;
    end

    // This writer's copy of each bank
    for (genvar b = 0; b < Writers; b++) begin : g_copy
      logic [Tags-1:0] ram_q[2**SlotBits];
      logic [Tags-1:0] bits, sum;

      always_ff @(posedge clk_i)
        if (g_writer[b].valid) ram_q[g_writer[b].slot] <= g_writer[b].bank_d;

      assign bits = g_writer[b].written_q[slot] ? ram_q[slot] : '0;

      if (b == 0) begin : g_first
        assign sum = bits;
      end else begin : g_next
        assign sum = g_copy[b-1].sum ^ bits;
      end
    end

    assign row    = g_copy[Writers-1].sum;
    assign bank_d = g_copy[w].bits ^ flips;

    always_ff @(posedge clk_i)
      if (!rst_ni)    written_q       <= '0;
      else if (valid) written_q[slot] <= 1'b1;
  end
endmodule
