// Where each warp's address spaces lie, noted as the warp starts. There is one RAM for its
// instructions and one for its spills. Latency 1; an answer stays until the next lookup.
module space_table
  import sm_pkg::*;
  import lsu_pkg::*;
#(
  parameter int Warps = 48
) (
  input  logic        clk_i,
  input  logic        start_valid_i,
  input  start_t      start_i,

  input  logic        spaces_lookup_i,
  input  warp_t       spaces_warp_i,
  output bases_t      bases_o,
  output bounds_t     bounds_o,

  input  logic        tokens_lookup_i,
  input  warp_t       tokens_warp_i,
  output token_area_t tokens_o
);
  typedef logic [(Warps > 1 ? $clog2(Warps) : 1)-1:0] index_t;

  local_memory_t local_memory;
  line_t         local_line;
  bases_t        bases;
  bounds_t       bounds;
  token_area_t   tokens;

  assign local_memory = start_i.launch.local_memory;
  assign local_line   = local_memory.base +
                        line_t'(local_memory.warp_lines) * line_t'(start_i.warp);

  assign bases = '{shared_row:     start_i.shared_base,
                   local_line:     local_line,
                   parameter_line: start_i.launch.parameters};

  assign bounds = '{shared_bytes:    start_i.launch.shared_bytes,
                    local_bytes:     local_memory.bytes,
                    parameter_bytes: start_i.launch.parameter_bytes};

  assign tokens = '{local_line: local_line,
                    offset:     local_memory.token_offset,
                    bytes:      local_memory.token_bytes};

  wg_ram #(.Depth(Warps), .Width($bits(bases_t) + $bits(bounds_t))) u_spaces (
    .clk_i,
    .write_i     (start_valid_i), .write_address_i(index_t'(start_i.warp)),
    .write_data_i({bases, bounds}),
    .read_i      (spaces_lookup_i), .read_address_i(index_t'(spaces_warp_i)),
    .read_data_o ({bases_o, bounds_o})
  );

  wg_ram #(.Depth(Warps), .Width($bits(token_area_t))) u_tokens (
    .clk_i,
    .write_i(start_valid_i), .write_address_i(index_t'(start_i.warp)), .write_data_i(tokens),
    .read_i (tokens_lookup_i), .read_address_i(index_t'(tokens_warp_i)), .read_data_o(tokens_o)
  );

  logic unused_bits;
  assign unused_bits = ^{start_i, spaces_warp_i, tokens_warp_i};
endmodule
