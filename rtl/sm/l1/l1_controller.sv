// The L1's policy: from the oldest request and its probe of the tags, the step to take in this
// clock. Combinational. A step is taken whole, when all that it needs is free, or not at all; and
// that is the moment at which a request takes effect.
//
//   request       its line is       step
//   load          here              hit
//                 filling           merge
//                 absent            miss
//   local store   in any state      store, which fetches nothing and detaches a fill
//   other access  in any state      bypass, which drops the line and detaches a fill
//
// A dirty line that is in the way is evicted first. That includes a load's own line, if stores have
// written only part of what it wants: the L2 then puts the bytes together.
module l1_controller
  import sm_pkg::*;
  import l1_pkg::*;
(
  input  logic          valid_i,
  input  line_request_t request_i,
  input  probe_t        probe_i,
  input  logic          has_lines_i,    // else the split leaves no L1, and every access bypasses it
  input  logic          is_last_set_i,

  input  resources_t    free_i,
  input  logic          filling_i,      // some line is filled in this clock
  input  entry_t        entry_i,        // that the step takes
  output logic          access_valid_o, // to the data array
  input  logic          access_ready_i,
  output logic          access_writes_o,

  output step_e         step_o,         // StepNone if it must wait
  output resources_t    take_o,
  output logic          done_o,         // with the request
  output way_update_e   update_o,
  output line_tag_t     tag_o,
  output logic          detach_o        // the MSHR that the way's old tag names
);
  // ---- Which step ----

  logic  is_dirty, has_bytes;
  step_e wanted, bypass;

  assign is_dirty  = probe_i.valid && probe_i.tag.dirty != '0;
  assign has_bytes = probe_i.tag.fetched || (request_i.bytes & ~probe_i.tag.dirty) == '0;
  assign bypass    = probe_i.found && is_dirty ? StepEvict : StepBypass;

  always_comb
    if (!valid_i) wanted = StepNone;
    else
      unique case (request_i.op)
        LineLoad:
          if (!has_lines_i)                          wanted = StepBypass;
          else if (probe_i.found && probe_i.filling) wanted = StepMerge;
          else if (probe_i.found && has_bytes)       wanted = StepHit;
          else                                       wanted = is_dirty ? StepEvict : StepMiss;
        LineStoreLocal:
          if (!has_lines_i)                          wanted = StepBypass;
          else if (probe_i.found)                    wanted = StepStore;
          else                                       wanted = is_dirty ? StepEvict : StepStore;
        LineFlushLocal:
          if (probe_i.found)                         wanted = StepEvict;
          else if (!is_last_set_i)                   wanted = StepNextSet;
          else                                       wanted = StepFence;
        LineFence:                                   wanted = StepFence;
        default:                                     wanted = bypass;
      endcase

  // ---- What it needs ----

  logic       is_load, returns_data, writes_back, uses_array, has_all, go;
  resources_t needs;

  assign is_load      = request_i.op inside {LineLoad, LineLoadUncached};
  assign returns_data = is_load || (request_i.op == LineAtomic && request_i.atomic.returns_old);
  assign writes_back  = wanted == StepEvict && is_dirty;
  assign uses_array   = wanted inside {StepHit, StepStore} || writes_back;

  assign needs = '{answer:  wanted inside {StepHit, StepStore},
                   request: wanted inside {StepMiss, StepBypass} || writes_back,
                   mshr:    wanted == StepMiss,
                   target:  wanted == StepMerge || (wanted == StepBypass && returns_data),
                   write:   (wanted == StepBypass && !is_load) || writes_back,
                   fence:   wanted == StepFence};

  // The line that is being filled may be the one to merge with. If so, the load hits next.
  assign has_all = (needs & ~free_i) == '0 && !(wanted == StepMerge && filling_i);

  assign access_valid_o  = uses_array && has_all;
  assign access_writes_o = wanted == StepStore;

  assign go     = has_all && (!uses_array || access_ready_i);
  assign step_o = go ? wanted : StepNone;
  assign take_o = go ? needs : '0;
  assign done_o = !(step_o inside {StepNone, StepEvict, StepNextSet});

  // ---- What it does to the way ----

  logic adds_bytes;  // to a line that is here

  assign adds_bytes = wanted == StepStore && probe_i.found && !probe_i.filling;

  always_comb
    unique case (step_o)
      StepHit, StepMerge: update_o = WayTouch;
      StepMiss:           update_o = WayReserve;
      StepStore:          update_o = WayWrite;
      StepEvict:          update_o = WayInvalidate;
      StepBypass:         update_o = probe_i.found ? WayInvalidate : WayKeep;
      default:            update_o = WayKeep;
    endcase

  always_comb begin
    tag_o.line    = request_i.line;
    tag_o.mshr    = wanted == StepMiss ? entry_i : '0;
    tag_o.fetched = wanted == StepMiss || (adds_bytes && probe_i.tag.fetched);
    tag_o.dirty   = wanted == StepMiss ? '0 :
                    adds_bytes         ? request_i.bytes | probe_i.tag.dirty : request_i.bytes;
  end

  assign detach_o = probe_i.filling && update_o inside {WayReserve, WayWrite, WayInvalidate};

  logic unused_fields;
  assign unused_fields = ^{request_i, probe_i};
endmodule
