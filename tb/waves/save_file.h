// The GTKWave save file that lays out recorded instances stage by stage.
#pragma once

#include "tb/waves/fst_writer.h"
#include "tb/waves/outline.h"

namespace warpglass::units {

struct RecordedInstance {
  std::string name;
  Outline outline;
};

// Each instance is a group: its instruction, its inputs, one group for each stage with its wires
// and its registers, its outputs and its other registers. Of lanes and long arrays, it shows the
// first.
std::string gtkwave_save_file(const std::filesystem::path& fst,
                              const std::vector<WaveSignal>& signals,
                              const std::vector<RecordedInstance>& instances,
                              std::uint64_t start_ps, unsigned cycle_ps);

}  // namespace warpglass::units
