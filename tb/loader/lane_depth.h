// A unit of the project's carries each beat's tag beside its lanes, for `Depth` clocks. Around a
// user's lane, that constant is set to the depth that the lane is measured to have.
#pragma once

#include "tb/loader/loader.h"

namespace warpglass::units {

bool is_execution_unit(const Design& design);

// Whether the project's RTL holds such a constant here, beside a module of the user's.
bool has_depth_to_fit(const SourceList& sources);

// Its value, or 0 if there is none.
int fitted_depth(const SourceList& sources);

// The clocks by which a unit's results follow their tag; negative if they come first. It is 0 where
// that cannot be told, as for a lane that ignores its operands: the bench says what is wrong there.
int lag_of_results(const LoadedDesign& unit);

// Throws InputError if that leaves the lane without a stage.
SourceList with_depth_changed(SourceList sources, int change, SourceTree& tree);

}  // namespace warpglass::units
