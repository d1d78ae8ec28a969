// Compares one instruction with a warp's scoreboard entries, and gives its dependency mask: the
// entries that must be released before it may issue. Combinational.
//
//   Read after write    it reads a register or predicate that a write entry holds
//   Write after write   it writes one
//   Write after read    it writes a register that a read entry holds
module hazard_check
  import dispatch_pkg::*;
#(
  parameter int WriteEntries = 40,
  parameter int ReadEntries  = 8
) (
  input  sources_t                    sources_i,
  input  logic [Predicates-1:0]       predicates_i,
  input  result_t                     result_i,

  input  logic     [WriteEntries-1:0] writing_i,  // the entries to compare with
  input  result_t  [WriteEntries-1:0] writes_i,
  input  logic     [ReadEntries-1:0]  reading_i,
  input  sources_t [ReadEntries-1:0]  reads_i,

  output logic     [WriteEntries-1:0] after_write_o,
  output logic     [ReadEntries-1:0]  after_read_o
);
  // The predicates that it reads or writes, by number. Nothing waits for PT.
  logic [Predicates:0] predicates;
  assign predicates = {1'b0, predicates_i | Predicates'(1) << result_i.predicate};

  always_comb begin
    after_write_o = '0;
    for (int e = 0; e < WriteEntries; e++) begin
      if (writing_i[e]) begin
        after_write_o[e] = overlap_any(sources_i, writes_i[e].registers) ||
                           overlap(result_i.registers, writes_i[e].registers) ||
                           predicates[writes_i[e].predicate];
      end
    end
  end

  always_comb begin
    after_read_o = '0;
    for (int e = 0; e < ReadEntries; e++) begin
      if (reading_i[e]) after_read_o[e] = overlap_any(reads_i[e], result_i.registers);
    end
  end
endmodule
