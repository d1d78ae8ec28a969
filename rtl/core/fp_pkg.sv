// What the FP16, FP32 and FP64 datapaths share.
package fp_pkg;

  // The low bits of an opcode, which mean the same in all three formats.
  typedef enum logic [2:0] {Add, Mul, Fma, Min, Max, Setp, Mad} function_e;

  // What S1 of fp_fma tells the later stages about finishing the result.
  typedef struct packed {
    logic             special;        // an infinity or a NaN is passing through, and is no overflow
    logic             flush_to_plus;  // a flushed result loses its sign
    logic             sat;            // clamp to [+0, 1]
    logic             ftz;            // flush a subnormal result to zero
    round_pkg::mode_t round;
  } finish_t;

  // On NVIDIA's chips FP64 hands on a NaN operand, made quiet. The narrower formats have only one
  // NaN result: positive, with every other bit set. The format alone decides this.
  function automatic bit keeps_nan_payload(int width);
    return width == $bits(unit_pkg::dword_t);
  endfunction

endpackage
