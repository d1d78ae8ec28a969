// How nvcc cuts text into words and lists.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::cli {

// Of an options file or a variable: double quotes group, and a backslash makes the next character
// plain. `where` names the text in the error for a quote that is left open.
std::vector<std::string> option_words(std::string_view text, std::string_view where);

// Of an option's value: commas part the items, except after a backslash or within double quotes.
// The quotes stay.
std::vector<std::string> list_items(std::string_view list);

// The same for names of files, which lose their quotes. A file that exists is never cut.
std::vector<std::string> listed_paths(const std::string& list);

// The words for another tool, as in -Xcompiler: a list whose items are cut again at spaces.
std::vector<std::string> tool_words(std::string_view list);

}  // namespace warpglass::cli
