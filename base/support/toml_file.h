// Reading a TOML file. Whatever includes this links toml++.
#pragma once

#include <toml++/toml.h>

#include "base/support/errors.h"
#include "base/support/files.h"

namespace warpglass {

// Throws InputError, naming the file and the line.
inline toml::table read_toml(const std::filesystem::path& file, std::size_t max_bytes) {
  // toml++ limits the nesting of values, but would overflow the stack on a key with enough parts.
  constexpr unsigned kMaxKeyParts = 256;
  const std::string text = read_text(file, max_bytes);
  unsigned line = 1, dots = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i - 1] == '\n') ++line;
    if (text[i - 1] == '\n' || text[i] == ',') dots = 0;
    if (text[i] == '.' && text[i - 1] != '.' && ++dots == kMaxKeyParts) {
      throw InputError("{}:{}: a key has at most {} parts", file.string(), line, kMaxKeyParts);
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", file.string(), error.source().begin.line, error.description());
  }
}

}  // namespace warpglass
