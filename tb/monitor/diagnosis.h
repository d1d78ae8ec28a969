// The checks of a program that watch one block on every run. None changes what an instruction does.
#pragma once

#include "tb/monitor/absence_watch.h"
#include "tb/monitor/memory_watch.h"

namespace warpglass::simt {

struct Diagnosis {
  MemoryWatch memory;
  AbsenceWatch absences;
};

}  // namespace warpglass::simt
