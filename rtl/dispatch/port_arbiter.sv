// Decides which of the schedulers' proposals may issue together. Combinational, but for whose turn
// it is.
//
// Schedulers that propose the same shared port take turns at it. While any of them proposes an
// exclusive instruction, all that propose anything take turns at the whole clock: on its turn the
// exclusive instruction issues alone, and on another's turn it is refused. So neither kind starves.
module port_arbiter #(
  parameter int Schedulers  = 2,
  parameter int Ports       = 4,
  parameter int SharedPorts = 'b1100
) (
  input  logic                    clk_i, rst_ni,
  input  logic [Schedulers*8-1:0] proposal_port_i,       // for each, one free port or none
  input  logic [Schedulers-1:0]   proposal_exclusive_i,
  input  dispatch_pkg::ports_t    busy_ports_i,          // in any scheduler
  output logic [Schedulers-1:0]   granted_o,
  output dispatch_pkg::ports_t    spare_ports_o          // open to retries and pairs
);
  // The schedulers that propose one of `ports`.
  function automatic logic [Schedulers-1:0] proposing(input dispatch_pkg::ports_t ports);
    for (int s = 0; s < Schedulers; s++) proposing[s] = |(proposal_port_i[8*s +: 8] & ports);
  endfunction

  // ---- Exclusive instructions ----
  logic [Schedulers-1:0] contenders, turn, ordinary, exclusive_granted;
  logic                  exclusive_turn;

  always_comb contenders = |proposal_exclusive_i ? proposing(8'hff) : '0;
  assign exclusive_turn = |(turn & proposal_exclusive_i);

  // It keeps the turn, and nothing issues, until its port has drained in the other schedulers.
  always_comb begin
    exclusive_granted = '0;
    ordinary          = '0;
    if (exclusive_turn) exclusive_granted = turn & ~proposing(busy_ports_i);
    else                ordinary          = ~proposal_exclusive_i;
  end

  round_robin_arbiter #(.Requesters(Schedulers)) u_exclusive (
    .clk_i, .rst_ni,
    .request_i(contenders),
    .grant_o  (turn),
    .used_i   (exclusive_turn ? |exclusive_granted : |contenders)
  );

  // ---- Shared ports ----
  logic [Ports*Schedulers-1:0] winner;   // word p: the scheduler that gets shared port p
  logic [Ports-1:0]            claimed;

  for (genvar p = 0; p < Ports; p++) begin : g_port
    if (SharedPorts[p]) begin : g_shared
      logic [Schedulers-1:0] claims;
      always_comb claims = ordinary & proposing(8'(1 << p));
      assign claimed[p] = |claims;

      round_robin_arbiter #(.Requesters(Schedulers)) u_arbiter (
        .clk_i, .rst_ni,
        .request_i(claims),
        .grant_o  (winner[Schedulers*p +: Schedulers]),
        .used_i   (claimed[p])
      );
    end else begin : g_private
      assign claimed[p]                         = 1'b0;
      assign winner[Schedulers*p +: Schedulers] = '0;
    end
  end

  always_comb begin
    granted_o = exclusive_granted | ordinary & proposing(~(8'(SharedPorts)));
    for (int p = 0; p < Ports; p++) granted_o |= winner[Schedulers*p +: Schedulers];
  end

  assign spare_ports_o = exclusive_turn ? '0 : ~(8'(claimed));
endmodule
