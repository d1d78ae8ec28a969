// Shifts a significand right, into line with another, and says whether it lost any ones.
// Combinational. A distance of Width or more shifts everything out.
//
// It is a logarithmic shifter: a row of multiplexers for each bit of the distance. A row that
// shifts ORs the bits that it drops into the sticky bit.
//
//     value --> [ by 1, or not ] --> [ by 2, or not ] --> [ by 4, or not ] --> shifted
//                      | 1 bit              | 2 bits             | 4 bits
//                      +-------------------OR-------------------OR-----------> sticky
module wg_align_shifter #(
  parameter int Width        = 52,
  parameter int DistanceBits = $clog2(Width)
) (
  input  logic [Width-1:0]        value_i,
  input  logic [DistanceBits-1:0] distance_i,
  output logic [Width-1:0]        shifted_o,
  output logic                    sticky_o    // the OR of the bits that fell off
);
  // The bits of the distance that are worth Width or more share a last row, which drops everything.
  localparam int NearRows = $clog2(Width);
  localparam int Rows     = DistanceBits > NearRows ? NearRows + 1 : DistanceBits;

  logic [Rows-1:0] row_lost_ones;

  for (genvar row = 0; row < Rows; row++) begin : g_row
    localparam int Places = row < NearRows ? 2 ** row : Width;
    localparam int TopBit = row < NearRows ? row : DistanceBits - 1;

    logic              shifts;
    logic [Width-1:0]  entering, moved, leaving;
    logic [Places-1:0] dropped;

    if (row == 0) begin : g_first
      assign entering = value_i;
    end else begin : g_later
      assign entering = g_row[row-1].leaving;
    end

    assign shifts             = |distance_i[TopBit:row];
    assign {moved, dropped}   = {Places'(0), entering};  // only wires
    assign leaving            = shifts ? moved : entering;
    assign row_lost_ones[row] = shifts && dropped != '0;
  end

  assign shifted_o = g_row[Rows-1].leaving;
  assign sticky_o  = |row_lost_ones;
endmodule
