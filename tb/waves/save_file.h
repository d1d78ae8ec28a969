// The GTKWave save file that lays out recorded instances stage by stage.
#pragma once

#include "tb/waves/fst_writer.h"

namespace warpglass::units {

// Each instance is a group: its instruction, its inputs, one group for each stage prefix (s1_, s2_,
// ...), its outputs and its other registers. Of lanes and other repeated blocks, it shows the
// first.
std::string gtkwave_save_file(const std::filesystem::path& fst,
                              const std::vector<WaveSignal>& signals,
                              const std::vector<std::string>& instances, std::uint64_t start_ps,
                              unsigned cycle_ps);

}  // namespace warpglass::units
