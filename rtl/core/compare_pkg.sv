// What integer and floating-point comparisons share.
package compare_pkg;
  import isa_pkg::*;

  // Two values stand in exactly one of these relations. The `compare` modifier has a bit set for
  // each relation that makes it true: "less or equal" is Less | Equal.
  typedef enum logic [$bits(compare_e)-1:0] {
    Less = CompareLt, Equal = CompareEq, Greater = CompareGt, Unordered = CompareNan
  } relation_e;

  // Joins a comparison's outcome with the predicate that the instruction reads. CombineChain is not
  // done here, but by the integer comparator.
  function automatic logic combine(logic [$bits(combine_e)-1:0] how, logic outcome, p);
    case (how)
      CombineAnd: return outcome & p;
      CombineOr:  return outcome | p;
      default:    return outcome ^ p;
    endcase
  endfunction

endpackage
