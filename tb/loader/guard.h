// Keeps RTL inside its simulation: it may not run programs or C++, write files, or read any but its
// own. Each of these throws InputError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tb/loader/sources.h"

namespace warpglass::units {

// Preprocessed text, without the `line directives that give each token's place.
struct Expansion {
  std::vector<Token> tokens;
  SourceList files;  // of each token

  std::string place(std::size_t at) const;  // "PATH:LINE:"
};

// Refuses text that comes from none of the sources.
Expansion expand(std::string_view text, const SourceList& sources);

// Holds the text, with its macros expanded, against the list of what RTL may use.
void guard_preprocessed(std::string_view text, const SourceList& sources);

// The two below do not rest on reading SystemVerilog just as Verilator does.

// `rule` is Verilator's own record, for make, of the files that it read.
void guard_files_read(std::string_view rule, const SourceList& sources);

// `code` is the C++ that Verilator wrote.
void guard_generated(std::string_view code, const SourceList& sources);

}  // namespace warpglass::units
