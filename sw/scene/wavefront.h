// What OBJ and MTL files share: statements, numbers and the names of other files.
#pragma once

#include <map>
#include <string_view>

#include "sw/scene/mesh.h"

namespace warpglass::scene {

struct Statement {
  unsigned line = 0;
  std::string_view keyword;
  std::string_view text;                // all that follows the keyword, as it is
  std::vector<std::string_view> words;  // the same, up to any comment

  // Throws InputError unless it is all numbers, and at least `least` of them.
  std::vector<float> numbers(std::size_t least) const;
  std::string_view name() const;  // which may hold spaces
};

// Throws InputError unless it is one.
double number_in(std::string_view word);

// Joins lines that end in a backslash. Puts FILE:LINE before any InputError of `visit`.
void for_each_statement(const std::filesystem::path& file,
                        const std::function<void(const Statement&)>& visit);

// Exporters write the paths of their own machine, often Windows. So where `name` is not in `folder`
// as written, this looks for it in any case of letters, and then without its leading folders.
std::filesystem::path find_named_file(const std::filesystem::path& folder, std::string_view name);

using Materials = std::map<std::string, Material>;  // by name

Materials read_mtl(const std::filesystem::path& file, const Warn& warn);

}  // namespace warpglass::scene
