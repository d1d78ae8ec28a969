// Turns what Verilator says about a design into errors and warnings at the user's own files and
// lines.
#pragma once

#include <string>
#include <vector>

#include "base/support/process.h"
#include "tb/loader/shim/model.h"
#include "tb/loader/sources.h"

namespace warpglass::units {

// Throws InputError if Verilator failed, or if it warned that a user's module does not fit the
// place of the one that it replaces. Other warnings pass.
void check_verilator(const ProcessResult& run, const SourceList& sources);

// Where Verilator saw circular logic, by preference in a user's file; line 0 if it saw none.
shim::Place circular_logic(const ProcessResult& run, const SourceList& sources);

struct Warning {
  const Source* source;
  std::string key;   // its place and kind, which are the same in every design
  std::string text;  // "PATH:LINE:COLUMN: KIND: …", and the lines that show the place
};

std::vector<Warning> warnings_in(const std::string& output, const SourceList& sources);

}  // namespace warpglass::units
