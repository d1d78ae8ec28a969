// The bytes of a row that some lanes name. Combinational.
module byte_enables
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  lanes_t       lanes_i,
  input  offset_t      offsets_i[WarpSize],
  input  access_size_e size_i,
  output bytes_t       bytes_o
);
  // An aligned value lies within one sector, so an offset is decoded in two parts.
  localparam int SectorBytes = 32;
  localparam int SectorBits  = $clog2(SectorBytes);
  localparam int Sectors     = LineBytes / SectorBytes;

  typedef logic [SectorBytes-1:0] sector_t;

  sector_t value_bytes;  // of one at the start of a sector

  assign value_bytes = ~(~sector_t'(1) << last_byte(size_i));

  // The lanes are ORed in two levels: within each quarter of the warp, and then the quarters.
  localparam int Quarter = WarpSize / 4;

  sector_t [Sectors-1:0] named[4];

  for (genvar quarter = 0; quarter < 4; quarter++) begin : g_quarter
    always_comb begin
      named[quarter] = '0;
      for (int lane = quarter * Quarter; lane < (quarter + 1) * Quarter; lane++)
        for (int sector = 0; sector < Sectors; sector++)
          if (lanes_i[lane] && int'(offsets_i[lane][OffsetBits-1:SectorBits]) == sector)
            named[quarter][sector] |= value_bytes << offsets_i[lane][SectorBits-1:0];
    end
  end

  assign bytes_o = named[0] | named[1] | named[2] | named[3];
endmodule
