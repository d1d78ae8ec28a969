#include "tb/loader/vcd_reader.h"

#include <sstream>

namespace warpglass::units {
namespace {

// Verilator's own scope, which repeats the ports, and the top module's.
constexpr std::size_t kOuterScopes = 2;

std::string next_word(std::istream& words) {
  std::string word;
  words >> word;
  return word;
}

}  // namespace

void VcdReader::read(const std::string& text) {
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word[0] == 'b') {
      change(next_word(words), word.substr(1));
    } else if (word[0] == '0' || word[0] == '1') {
      change(word.substr(1), word.substr(0, 1));
    } else if (word[0] == 'r') {
      next_word(words);  // a real number, which synthesizable RTL does not have
    } else if (word[0] == '$') {
      if (word == "$scope") {
        next_word(words);  // its kind
        scopes_.push_back(next_word(words));
      }
      if (word == "$upscope") scopes_.pop_back();
      if (word == "$var") declare(words);
      while (words >> word && word != "$end") {
      }
    }
  }
}

void VcdReader::declare(std::istream& words) {
  std::string kind, code, leaf;
  unsigned bits = 0;
  words >> kind >> bits >> code >> leaf;
  if (scopes_.size() < kOuterScopes || kind == "real") return;
  std::string name;
  for (std::size_t i = kOuterScopes; i < scopes_.size(); ++i) name += scopes_[i] + '.';
  // Verilator gives the elements of some arrays of structs one name.
  name += leaf;
  if (const unsigned earlier = namesakes_[name]++) name += '_' + std::to_string(earlier);
  by_code_.emplace(code, signals_.size());
  signals_.push_back({name, std::string(bits, '0')});
}

void VcdReader::change(const std::string& code, const std::string& value) {
  const auto [first, last] = by_code_.equal_range(code);
  for (auto alias = first; alias != last; ++alias) signals_[alias->second].value = value;
}

}  // namespace warpglass::units
