// There is no ptxas here: the runtime compiles PTX. So what its options ask is written into the
// PTX.
#pragma once

#include <string>

namespace warpglass::cli {

// The cache operator, such as "cg", of global and generic accesses.
struct CacheOperator {
  std::string usual;   // for those that have none
  std::string forced;  // for all
};

struct PtxasOptions {
  unsigned architecture = 70;  // as in sm_70
  unsigned max_registers = 0;  // 0: no limit
  bool fuses = true;           // a multiply and an add may become one instruction
  bool optimises = true;       // if not, nothing is fused, and accesses keep their order
  CacheOperator loads, stores;
};

std::string with_ptxas_options(std::string ptx, const PtxasOptions& options);

}  // namespace warpglass::cli
