// The part of a source that describes a circuit. slang refuses much that only a simulator needs.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tb/loader/sources.h"

namespace warpglass::synthesis {

// `expansion` is the preprocessed text of `sources`, and every line of it stays where it is.
// Messages and assertions go, but for immediate ones in a `proof`, and for all of tb/formal's.
// Only those files may assume: any other's assumption becomes an assertion.
// `table` gives the name under which slang finds the file that a $readmemh means, and throws
// InputError if there is none.
std::string circuit_text(std::string_view expansion, const units::SourceList& sources, bool proof,
                         const std::function<std::string(const std::string&)>& table);

}  // namespace warpglass::synthesis
