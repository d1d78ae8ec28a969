// One lane of the special function unit: MUFU or IPA.
// Latency 6, one operation a clock, never stalls. Only the registers on its path load.
//
//             S1, S2          S3, S4                 S5, S6
//   MUFU  --> sfu_reduce ---> sfu_interpolate --+--> sfu_normalise --> d
//   IPA   --> sfu_plane ------------------------+
module sfu_lane
  import isa_pkg::*;
  import wg_float_pkg::*;
  import sfu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          valid_i,
  input  op_e           op_i,
  input  mods_t         mods_i,
  input  single_t [1:0] a_i, b_i,  // MUFU reads only a_i[0]
  input  single_t       c_i,
  output single_t       d_o        // the result, six clocks after valid_i
);
  // ---- MUFU ----

  logic      reduced_valid;
  table_e    reduced_table;
  argument_t reduced_argument;
  form_t     reduced_form;

  sfu_reduce u_reduce (
    .clk_i, .rst_ni, .mods_i,
    .valid_i    (valid_i && op_i == OpMufu),
    .x_i        (a_i[0]),
    .valid_o    (reduced_valid),
    .table_o    (reduced_table),
    .argument_o (reduced_argument),
    .form_o     (reduced_form)
  );

  logic         table_valid;
  table_value_t table_y;
  point_t       table_point;
  form_t        table_form;

  sfu_interpolate u_interpolate (
    .clk_i, .rst_ni,
    .valid_i    (reduced_valid),
    .table_i    (reduced_table),
    .argument_i (reduced_argument),
    .form_i     (reduced_form),
    .valid_o    (table_valid),
    .y_o        (table_y),
    .point_o    (table_point),
    .form_o     (table_form)
  );

  // ---- IPA ----

  logic   plane_valid;
  value_t plane_y;
  form_t  plane_form;

  sfu_plane u_plane (
    .clk_i, .rst_ni, .a_i, .b_i, .c_i,
    .valid_i (valid_i && op_i == OpIpa),
    .valid_o (plane_valid),
    .y_o     (plane_y),
    .form_o  (plane_form)
  );

  // ---- Both ----

  single_t result;  // the checks watch this, so they still hold if you add stages after it

  sfu_normalise u_normalise (
    .clk_i, .rst_ni,
    .valid_i (table_valid || plane_valid),
    .y_i     (plane_valid ? plane_y              : value_t'(table_y)),
    .point_i (plane_valid ? point_t'(PlanePoint) : table_point),
    .form_i  (plane_valid ? plane_form           : table_form),
    .d_o     (result)
  );

  assign d_o = result;

`ifndef SYNTHESIS
  // They are equally long, so the last stages need no arbiter.
  paths_never_collide: assert property (@(posedge clk_i) disable iff (!rst_ni)
    table_valid |-> !plane_valid);

  sfu_checks u_checks (
    .clk_i, .rst_ni, .valid_i, .op_i, .mods_i, .a_i, .b_i, .c_i, .result_i(result)
  );
`endif
endmodule
