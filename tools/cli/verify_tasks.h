// Turns what the user asked of `warpglass verify` into things to run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sc_models/units/library.h"
#include "tb/benches/bench.h"
#include "tools/cli/testbed.h"
#include "tools/cli/verify.h"

namespace warpglass::cli {

struct Task {
  // A failure, made as small as it can be.
  struct Reduced {
    std::string story;
    std::string file;  // for --vectors; empty if none was written
  };

  std::string name;
  std::vector<std::string> arguments;  // that make `verify` run this task alone
  std::uint64_t cases;                 // 0 if that is not known
  std::vector<units::Design> designs;  // all that it may use
  std::function<void(units::Library&, benches::Result&)> run;
  bool can_be_repeated = true;
  bool takes_any_seed = false;  // `run` starts from the result's seed, not from the request's
  std::function<Reduced(units::Library&, std::uint64_t seed)> reduce;  // may be null
};

// Both must outlive the tasks. Throws InputError.
std::vector<Task> plan_tasks(const VerifyRequest& request, const Testbed& testbed);

}  // namespace warpglass::cli
