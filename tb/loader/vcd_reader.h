// Follows the VCD text that a verilated design writes, and keeps each signal's newest value.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "tb/loader/module.h"

namespace warpglass::units {

class VcdReader {
 public:
  // Takes whole lines that follow those taken before.
  void read(const std::string& text);

  // Named from inside the top module, in the order of the file.
  const std::vector<Signal>& signals() const { return signals_; }

 private:
  void declare(std::istream& words);
  void change(const std::string& code, const std::string& value);

  std::vector<std::string> scopes_;
  std::vector<Signal> signals_;
  std::map<std::string, unsigned> namesakes_;
  std::unordered_multimap<std::string, std::size_t> by_code_;
};

}  // namespace warpglass::units
