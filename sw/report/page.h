// The --report page: the files of page/, and the run's data as JSON, in one file.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sw/report/analysis.h"
#include "sw/report/recorder.h"
#include "sw/report/series.h"
#include "sw/report/timeline.h"

namespace warpglass::report {

using Analyses = std::vector<std::unique_ptr<Analysis>>;  // busiest first

struct PageContents {
  const Run& run;
  const trace::Tracker& tracker;
  const Watch& watch;
  const chip::Config& config;
  const std::vector<std::string>& settings;
  std::vector<std::string> replaced_files;  // that took part
  Analyses kernels;
  const Timeline& timeline;
  const Series& series;
  const Frame& frame;
};

std::string make_page(const PageContents& contents);

// For whoever learns how the program ended only after the page was made. `signal` is 0 for none.
void set_program_ending(std::string& page, int status, int signal);

// The `profile` of the statistics. The page has the same, but for the lines.
std::string profile_json(const chip::Config& config, const Analyses& kernels);

}  // namespace warpglass::report
