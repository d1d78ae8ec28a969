// What `warpglass verify` prints on standard output: text as each task ends, or JSON at the end.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tools/cli/verify_tasks.h"

namespace warpglass::cli {

class VerifyReport {
 public:
  enum class Outcome { kPassed, kFailed, kTimeout };

  VerifyReport(const VerifyRequest& request, std::string gpu)
      : request_(request), gpu_(std::move(gpu)) {}

  // After a timeout the bench is still running, so only its counters are read.
  void add(const Task& task, const benches::Result& result, Outcome outcome, const std::string& why,
           const std::string& reduced_file = "");

  // Returns the exit status.
  int finish() const;

 private:
  struct Entry {
    std::string name;
    Outcome outcome;
    std::uint64_t seed, cases, cycles;
    benches::Coverage coverage;
    trace::Counters errors;
    std::string why, replay, waves, reduced_file, reduced_replay;
  };

  std::string replay_command(const std::vector<std::string>& arguments, std::uint64_t seed) const;
  static std::string summary(const Entry& entry);
  std::string json(Outcome overall) const;

  const VerifyRequest& request_;
  const std::string gpu_;
  std::vector<Entry> entries_;
};

}  // namespace warpglass::cli
