// Checks the RTL against a file of cases with their expected results. A line is
//
//     [OP] OPERAND... RESULT [FLAGS]
//
// in hexadecimal. FLAGS marks a line of Berkeley TestFloat's testfloat_gen.
#pragma once

#include <optional>

#include "tools/eval/case_reader.h"
#include "tools/eval/machine.h"

namespace warpglass::eval {

// `op` stands for a line's missing OP, and picks among lines that have one. Without it, such a line
// must be a dot product. Throws InputError for a malformed line, and RtlError for a wrong result.
void check_vectors(Machine& machine, CaseReader& reader, const std::optional<Form>& op);

}  // namespace warpglass::eval
