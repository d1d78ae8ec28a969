// Settles which ports each scheduler may use in this clock, before any of them chooses a warp. All
// its inputs come from registers, and whatever a scheduler then chooses can issue.
//
//   Private port  open to its scheduler whenever it is free
//   Shared port   open to one of the schedulers that ask for it, in turn
//   Exclusive     one scheduler, in turn, may issue such an instruction, and nothing else issues
//
// Exclusive and ordinary instructions alternate, so that neither kind starves. While an exclusive
// one is next, its port is closed until it has drained in every scheduler.
module port_arbiter #(
  parameter int Schedulers    = 2,
  parameter int Ports         = 4,
  parameter int SharedPorts   = 'b1100,
  parameter int ExclusivePort = 'b0010,
  parameter int IssueWidth    = 1
) (
  input  logic             clk_i, rst_ni,
  input  logic [Ports-1:0] request_i[Schedulers],  // the ports that its ready warps can use
  input  logic             exclusive_request_i[Schedulers],
  input  logic [Ports-1:0] busy_i[Schedulers],     // with its own instructions
  input  logic [Ports-1:0] stalled_i,
  output logic [Ports-1:0] open_o[Schedulers],
  output logic             exclusive_grant_o[Schedulers],
  output logic             idle_o                  // no port is busy
);
  localparam logic [Ports-1:0] Shared = Ports'(SharedPorts), Exclusive = Ports'(ExclusivePort);

  logic yield_q;  // an exclusive instruction has had its turn, and the others not yet theirs

  // ---- What all the schedulers come to ----
  logic [Ports-1:0] asked, busy, held_for_all, asked_and_idle;
  logic             waiting;  // some exclusive instruction is ready

  always_comb begin
    asked          = '0;
    busy           = '0;
    asked_and_idle = '0;
    waiting        = 1'b0;
    for (int s = 0; s < Schedulers; s++) begin
      asked          |= request_i[s];
      busy           |= busy_i[s];
      asked_and_idle |= request_i[s] & ~busy_i[s];
      waiting        |= exclusive_request_i[s] && Exclusive != '0;
    end
  end

  assign held_for_all = stalled_i | busy & (yield_q ? Shared | Exclusive : Shared);
  assign idle_o       = busy == '0;

  // ---- Exclusive instructions ----
  logic             drained, others_can_issue, exclusive_turn;
  logic [Ports-1:0] reserved, closed;

  assign drained          = ((busy | stalled_i) & Exclusive) == '0;
  assign others_can_issue = (asked_and_idle & ~held_for_all) != '0;
  assign exclusive_turn   = waiting && drained && !(yield_q && others_can_issue);
  assign reserved         = waiting && !yield_q ? Exclusive : '0;
  assign closed           = exclusive_turn ? '1 : held_for_all | reserved;

  always_ff @(posedge clk_i)
    if (!rst_ni)                          yield_q <= 1'b0;
    else if (exclusive_turn)              yield_q <= 1'b1;
    else if (drained && others_can_issue) yield_q <= 1'b0;

  // ---- Turns. One passes even if its owner's policy chooses a warp for another port. ----
  typedef struct packed {
    logic             exclusive;
    logic [Ports-1:0] ports;
  } turns_t;

  turns_t entries[Schedulers], turns[Schedulers], advance;

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    // A shared port that nobody asks for may yet serve the second instruction of a pair.
    logic [Ports-1:0] wanted;

    assign wanted     = request_i[s] | (IssueWidth > 1 && request_i[s] != '0 ? ~asked : '0);
    assign entries[s] = '{exclusive: exclusive_request_i[s], ports: wanted & Shared};

    assign open_o[s]            = (turns[s].ports | ~Shared) & ~(closed | busy_i[s]);
    assign exclusive_grant_o[s] = exclusive_turn && turns[s].exclusive;
  end

  assign advance = '{exclusive: exclusive_turn, ports: asked & Shared & ~closed};

  wg_round_robin #(.Requesters(Schedulers), .Resources($bits(turns_t))) u_turns (
    .clk_i, .rst_ni, .request_i(entries), .grant_o(turns), .advance_i(advance)
  );

`ifndef SYNTHESIS
  logic [Ports-1:0] opened, opened_twice;

  always_comb begin
    opened       = '0;
    opened_twice = '0;
    for (int s = 0; s < Schedulers; s++) begin
      opened_twice |= opened & open_o[s];
      opened       |= open_o[s];
    end
  end

  a_shared_port_has_one_owner: assert property (@(posedge clk_i) disable iff (!rst_ni)
    asked != '0 |-> (opened_twice & Shared) == '0);
  a_turn_opens_its_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
    advance != '0 |-> (advance.ports & ~opened) == '0);

  // Without the port, it would wait for ever.
  for (genvar s = 0; s < Schedulers; s++) begin : g_rules
    logic is_ready;
    assign is_ready = exclusive_request_i[s];

    an_exclusive_instruction_has_its_port: assert property (@(posedge clk_i) disable iff (!rst_ni)
      is_ready |-> Exclusive != '0);
  end
`endif
endmodule
