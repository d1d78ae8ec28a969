// The modules that this process's command line names.
#pragma once

#include <set>
#include <string>

namespace warpglass::units {

// A user's folder that declares one of them need not replace anything. It is filled before any
// SourceTree is made.
inline std::set<std::string, std::less<>>& named_modules() {
  static std::set<std::string, std::less<>> names;
  return names;
}

}  // namespace warpglass::units
