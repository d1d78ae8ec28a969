// The options of nvcc and ptxas. Each acts as it does there, changes no answer, or is refused.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/cli/cc_job.h"

namespace warpglass::cli {

// A job, and the choices that bear on each other, which are settled once all have been read.
struct CcChoices {
  CcJob job;
  std::optional<bool> ftz, prec_div, prec_sqrt, fmad, rdc, relocatable_object;
  std::optional<unsigned> max_registers;
  bool fast_math = false, device_debug = false, optimises_device = false;
  bool per_thread_stream = false, forwards_unknown = false;
  bool fails_on_warnings = false, suppresses_some = false;
  std::string architecture;  // of -arch
  std::set<unsigned> architectures;
  Strings host_words, ptxas_words;
};

// The choices as the toolchain takes them.
CcJob settled(CcChoices choices);

struct CcOption {
  enum class Outcome { kActs, kHarmless, kRefused };
  Outcome outcome;
  Strings names;
  std::string value;   // as the help shows it: a word in capitals, or a|b for a choice; or none
  std::string remark;  // why it is harmless, or what to do instead
  std::function<void(CcChoices&, const std::string& value)> act;  // but not for an options file
};

const std::vector<CcOption>& nvcc_options();
const std::vector<CcOption>& ptxas_options();

}  // namespace warpglass::cli
