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

  typedef logic [SectorBytes-1:0] sector_t;

  sector_t                             value_bytes;  // of one at the start of a sector
  sector_t [LineBytes/SectorBytes-1:0] sectors;

  assign value_bytes = ~(~sector_t'(1) << last_byte(size_i));

  always_comb begin
    sectors = '0;
    for (int lane = 0; lane < WarpSize; lane++)
      for (int sector = 0; sector < LineBytes / SectorBytes; sector++)
        if (lanes_i[lane] && int'(offsets_i[lane][OffsetBits-1:SectorBits]) == sector)
          sectors[sector] |= value_bytes << offsets_i[lane][SectorBits-1:0];
  end

  assign bytes_o = sectors;
endmodule
