// What the parts of the L1 cache say to each other. l1_cache draws them.
package l1_pkg;
  import sm_pkg::*;

  localparam int SectorBytes = 32;  // the least that the L2 sends

  // ---- Requests in flight ----

  localparam int Epochs = MaxWarps;  // each warp may be waiting at a fence

  typedef logic [$clog2(WaiterEntries)-1:0] entry_t;  // of the table in l1_mshrs
  typedef logic [$clog2(Epochs)-1:0]        epoch_t;  // the writes between two fences

  // The L1's part of a memory_id_t.
  typedef struct packed {
    logic   brings_data;
    entry_t number;       // if so, the entry that waits for it; else the write's epoch
  } id_t;

  // ---- Tags ----

  typedef struct packed {
    line_t  line;
    entry_t mshr;     // while the line is filling
    logic   fetched;  // all its bytes are here, or on their way; else only the dirty ones are
    bytes_t dirty;    // only a local line has any
  } line_tag_t;

  // The one way of a set that concerns a request: that with its line, or else the victim.
  typedef struct packed {
    logic      found;    // it has the line
    logic      valid;    // it has some line
    logic      filling;  // whose data has yet to come
    line_tag_t tag;
  } probe_t;

  // What becomes of that way.
  typedef enum logic [2:0] {
    WayKeep,
    WayTouch,       // it becomes the most recently used, as it also does in the next two
    WayReserve,     // it gets a new tag, and waits for a fill
    WayWrite,       // it gets a new tag, as a local line
    WayInvalidate
  } way_update_e;

  // Lines that are dropped all at once. Every fill in flight is detached with them.
  typedef enum logic [1:0] {DropNone, DropGlobal, DropAll} drop_e;

  // ---- The controller ----

  // What is done for the oldest request in one clock. After the last two it is looked up again.
  typedef enum logic [3:0] {
    StepNone,
    StepHit,      // read the line
    StepMerge,    // wait for the fill that is in flight
    StepMiss,     // take a way and an MSHR, and ask for the line
    StepStore,    // write into a local line
    StepBypass,   // drop the L1's copy, and send the request on to the L2
    StepFence,    // wait for the writes so far
    StepEvict,    // empty the way, and write back what is dirty
    StepNextSet   // a flush has emptied this set of local lines
  } step_e;

  // What a step may have to wait for.
  typedef struct packed {
    logic answer;   // a place in the queue of hits
    logic request;  // a place in the queue to the L2
    logic mshr;
    logic target;   // any other entry of that table
    logic write;    // one more write in flight
    logic fence;    // one more epoch
  } resources_t;
endpackage
