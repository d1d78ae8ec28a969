// The types on the ports of the execution units. docs/units/README.md has their protocol.
package unit_pkg;

  localparam int WordBits = 32;

  typedef logic [WordBits-1:0]   word_t;   // one register of one thread
  typedef logic [2*WordBits-1:0] dword_t;  // a pair of them
  typedef logic [7:0]            tag_t;    // the caller's own; it comes back with the result

endpackage
