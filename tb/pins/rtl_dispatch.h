// The dispatch unit whose decisions come from verilated RTL. docs/units/dispatch.md has the
// protocol.
#pragma once

#include <memory>
#include <optional>

#include "base/isa/issue.h"
#include "tb/loader/design.h"
#include "tb/loader/module.h"
#include "tb/lockstep/issue_checker.h"
#include "tb/pins/dispatch_unit.h"

namespace warpglass::units {

// The policy is an input of the RTL, so it is no part of the design. Throws InputError for a shape
// that no dispatch unit can have.
Design dispatch_design(const isa::DispatchShape& shape);

// `module` is an instance of that design. With a `check`, an IssueChecker watches every clock.
std::unique_ptr<DispatchUnit> make_rtl_dispatch(
    std::unique_ptr<Module> module, const isa::DispatchShape& shape,
    std::optional<lockstep::IssueChecker::Policy> check);

}  // namespace warpglass::units
