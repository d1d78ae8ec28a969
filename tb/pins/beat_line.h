// Which beat of which job is in each stage of a pipeline.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "tb/pins/execution_unit.h"

namespace warpglass::units {

struct Beat {
  Job* job = nullptr;  // null for a bubble
  unsigned index = 0;
  unsigned count = 0;  // of the job's beats

  bool last() const { return index + 1 == count; }
};

class BeatLine {
 public:
  explicit BeatLine(unsigned depth)
      : stages_(std::bit_ceil(depth)), mask_(stages_.size() - 1), depth_(depth) {}

  unsigned depth() const { return depth_; }

  void start(Job& job, unsigned beats) { entering_ = {&job, 0, std::min(beats, job.beat_limit)}; }

  // What the next clock takes in.
  const Beat& entering() const { return entering_; }

  // Beats and bubbles are numbered as they enter.
  unsigned entering_number() const { return clocks_; }
  unsigned left_number() const { return clocks_ - depth_; }

  // One clock. Returns what is at the end of the pipeline after it.
  const Beat& advance() {
    stages_[clocks_++ & mask_] = entering_;
    if (++entering_.index == entering_.count) entering_.job = nullptr;
    return stages_[left_number() & mask_];
  }

 private:
  std::vector<Beat> stages_;
  unsigned mask_;
  unsigned depth_;
  unsigned clocks_ = 0;
  Beat entering_;
};

}  // namespace warpglass::units
