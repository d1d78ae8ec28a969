#include "tools/signoff/prover.h"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include "base/support/errors.h"
#include "base/support/text.h"
#include "tb/loader/lane_depth.h"
#include "tb/loader/module_factory.h"
#include "tools/synthesis/tools.h"
#include "tools/synthesis/yosys.h"

namespace warpglass::signoff {
namespace {

// A pipeline forgets its past, so induction over its depth will do. The dispatch unit does not, and
// its proof states the invariants that make one step enough.
constexpr const char* kInduction = "orpos; ind -F {clocks} -C 0 -v";
constexpr const char* kLongInduction = "orpos; ind -F 12 -C 0 -v";  // over a whole wait
constexpr const char* kStepsInduction =
    "orpos; ind -F 8 -C 0 -v";  // over a spill, or an exit's checks
// Property-directed reachability finds the invariants by itself, where there is little state.
constexpr const char* kReachability = "orpos; pdr";

// To and-gates and flip-flops, with an output for each property. What is undefined is the solver's
// to choose, but flip-flops start at zero.
constexpr const char* kToAiger =
    "opt_expr -mux_undef; opt_clean; memory_collect; memory_map; async2sync; chformal -lower; "
    "dffunmap; techmap -map properties.techmap; expose w:*._TECHMAP_REPLACE_.*; "
    "opt_expr -mux_undef; wreduce; opt_clean; setundef -undriven -anyseq; "
    "aigmap; techmap; aigmap; setundef -anyseq; write_aiger -map names.map design.aig";

constexpr unsigned kLongestRun = 40;  // clocks in which a cover point must be reached

// The outputs whose names end in `suffix`, by number.
class Properties {
 public:
  Properties(const synthesis::Yosys& yosys, const std::string& suffix) : yosys_(yosys) {
    std::istringstream lines(yosys.read("names.map"));
    std::string kind, name;
    for (unsigned number = 0, bit = 0; lines >> kind >> number >> bit >> name;) {
      const std::size_t mark = name.find("._TECHMAP_REPLACE_.");
      if (kind != "output" || mark == std::string::npos) continue;
      if (name.ends_with(suffix)) names[number] = name.substr(0, mark);
      if (!name.ends_with(suffix)) silence_others_ += fmt::format("zeropo -N {}; ", number);
    }
  }

  // ABC's output. `fold` makes a run count only for as long as it obeys the assumptions.
  std::string solve(const std::string& commands) const {
    return abc(fmt::format("read_aiger design.aig; zero; fold; {}scleanup; dc2; {}",
                           silence_others_, commands));
  }

  // Whether the log of solve() shows that none can ever be 1. ABC's induction is the step alone, so
  // its base is checked here: the step holds vacuously for a design that fails every other clock.
  bool are_never_one(const std::string& log) const {
    if (log.find("Property proved") != std::string::npos) return true;
    const std::size_t steps = log.rfind("Completed ");
    if (log.find("Networks are equivalent") == std::string::npos || steps == std::string::npos) {
      return false;
    }
    const std::string base = solve(fmt::format("orpos; bmc3 -F {}", number_after(log, steps)));
    return base.find("No output asserted") != std::string::npos ||
           base.find("Explored all reachable states") != std::string::npos;
  }

  // The one that can be 1 soonest, and in which clock.
  std::optional<std::pair<unsigned, unsigned>> first_to_be_one() const {
    const std::string log = solve(fmt::format("bmc3 -F {}", kLongestRun));
    const std::size_t output = log.find("\nOutput "), frame = log.find(kFoundRun);
    if (output == std::string::npos || frame == std::string::npos) return std::nullopt;
    return std::pair(number_after(log, output), number_after(log, frame));
  }

  // One that no short run makes 1. They are tried one at a time, since `bmc3 -a` can crash.
  std::optional<unsigned> never_one() const {
    solve("write_aiger reduced.aig");
    for (const auto& [number, name] : names) {
      std::string script = "read_aiger reduced.aig; ";
      for (const auto& [other, other_name] : names) {
        if (other != number) script += fmt::format("zeropo -N {}; ", other);
      }
      const std::string log = abc(fmt::format("{}scleanup; bmc3 -F {}", script, kLongestRun));
      if (log.find(kFoundRun) == std::string::npos) return number;
    }
    return std::nullopt;
  }

  std::map<unsigned, std::string> names;

 private:
  static constexpr std::string_view kFoundRun = "asserted in frame";

  static unsigned number_after(const std::string& log, std::size_t at) {
    return std::stoul(log.substr(log.find_first_of("0123456789", at)));
  }

  std::string abc(const std::string& script) const {
    const ProcessResult result = synthesis::run_tool({"yosys-abc", "-c", script}, yosys_.folder());
    const std::string log = result.out + result.err;
    if (result.status != 0 || log.find("** cmd error") != std::string::npos) {
      throw InputError("ABC failed, with status {}, which says nothing of the RTL:\n{}",
                       result.status,
                       log.substr(log.size() - std::min<std::size_t>(log.size(), 500)));
    }
    return result.out;
  }

  const synthesis::Yosys& yosys_;
  std::string silence_others_;
};

}  // namespace

std::vector<Proof> named_proofs(const std::vector<std::string>& names) {
  std::vector<Proof> all = {
      {"bounded_wait",
       {"dispatch_proof", {{"Quads", 0}, {"LongestHold", 2}, {"LongestWait", 7}}},
       kLongInduction},
      {"dual_issue",
       {"dispatch_proof",
        {{"IssueWidth", 2}, {"Ports", 5}, {"SharedPorts", 0b10000}, {"ExclusivePort", 0}}},
       kInduction},
      {"dispatch", {"dispatch_proof"}, kInduction},
      {"stack", {"stack_proof"}, kStepsInduction},
      {"barrier", {"barrier_proof"}, kStepsInduction},
      {"handshakes", {"handshake_proof"}, kReachability},
      {"bits", {"bits_proof"}, kInduction},
      {"fma", {"fma_proof"}, kInduction},
  };
  if (names.empty()) return all;
  std::vector<Proof> named;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, name, &Proof::name);
    if (found == all.end()) {
      std::vector<std::string> known;
      for (const Proof& proof : all) known.push_back(proof.name);
      throw InputError("unknown proof {:?}; the nearest is {}", name, nearest(name, known));
    }
    named.push_back(*found);
  }
  return named;
}

void add_properties(units::Library& library) {
  library.rtl().sources().add_folder(share_dir() / "formal");
}

Verdict prove(const Proof& proof, units::Library& library) {
  // Only the FMA's proof has a depth to fit.
  const units::SourceList sources =
      library.rtl().sources_of(proof.design, units::unit_design(isa::Unit::kFp32, 1));
  const synthesis::Yosys yosys(library.rtl().sources(), sources, proof.design, true);
  copy_file(share_dir() / "formal" / "properties.techmap", yosys.folder() / "properties.techmap");
  yosys.run(kToAiger);

  const Properties assertions(yosys, ".fails"), covers(yosys, ".reached");
  if (assertions.names.empty() || covers.names.empty()) {
    throw InputError("Yosys left {} with no assertion, or with no cover point", proof.design.top);
  }
  const std::string log = assertions.solve(
      fmt::format(fmt::runtime(proof.method),
                  fmt::arg("clocks", std::max(units::fitted_depth(sources), 4) + 3)));
  if (!assertions.are_never_one(log)) {
    const auto failure = assertions.first_to_be_one();
    if (!failure) return {false, "NOT PROVED, though no short run fails. ABC said:\n" + log};
    const auto [number, clock] = *failure;
    return {false, fmt::format("FAILED: {} can be false in clock {}, where 0 is the reset",
                               assertions.names.at(number), clock)};
  }

  if (const std::optional<unsigned> missed = covers.never_one()) {
    return {false, fmt::format("VACUOUS: no run of {} clocks reaches {}", kLongestRun,
                               covers.names.at(*missed))};
  }
  return {true, fmt::format("{} assertions proved, {} cover points reached",
                            assertions.names.size(), covers.names.size())};
}

}  // namespace warpglass::signoff
