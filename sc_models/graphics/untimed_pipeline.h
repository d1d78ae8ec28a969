// The pipeline of the functional engine: the same units, on flat memory that answers at once.
#pragma once

#include <deque>

#include "base/simt/sparse_memory.h"
#include "sc_models/graphics/pipeline.h"

namespace warpglass::graphics {

class UntimedPipeline {
 public:
  UntimedPipeline(const Config& config, memory::Config memory_config, const ChipShape& chip,
                  simt::SparseMemory& memory);

  Pipeline& pipeline() { return *pipeline_; }
  // Gives each unit a clock.
  void step();

 private:
  simt::SparseMemory& memory_;
  std::vector<std::unique_ptr<memory::Link>> links_;
  std::optional<Pipeline> pipeline_;
  Cycle now_ = 0;
};

}  // namespace warpglass::graphics
