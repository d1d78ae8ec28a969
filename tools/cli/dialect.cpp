#include "tools/cli/dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <regex>
#include <sstream>

#include "base/support/files.h"

namespace warpglass::cli {
namespace {

using Lines = std::vector<std::string>;

// std::regex recurses on each character.
constexpr std::size_t kLongestLine = 2000;

struct Place {
  std::string file;
  std::size_t line, column;  // from 0

  auto operator<=>(const Place&) const = default;
};

using Remedy = void (*)(Lines& lines, const Place& place);

void rewrite(std::string& line, const char* pattern, const char* replacement) {
  if (line.size() <= kLongestLine)
    line = std::regex_replace(line, std::regex(pattern), replacement);
}

// Editors that take CUDA for C++ write a launch as `k << <1, 1>> > ()`.
void join_chevrons(Lines& lines, const Place& place) {
  if (lines[place.line].find("<< <") == std::string::npos &&
      lines[place.line].find("< <<") == std::string::npos)
    return;
  rewrite(lines[place.line], "< ?< ?<", "<<<");
  for (std::size_t i = place.line; i < lines.size(); ++i) {
    rewrite(lines[i], R"(> ?> ?>(?=\s*(\(|$)))", ">>>");
    if (lines[i].find(">>>") != std::string::npos || lines[i].find(';') != std::string::npos) break;
  }
}

void drop_stray_pragma(Lines& lines, const Place& place) {
  for (std::size_t i = place.line; i-- > 0;) {
    if (lines[i].find("pragma") == std::string::npos) continue;
    return rewrite(lines[i], R"(^\s*#\s*pragma\s+(no)?unroll\b[^/]*)", "");
  }
}

void drop_device_of_shared(Lines& lines, const Place& place) {
  rewrite(lines[place.line], R"(__device__\s+__shared__|__shared__\s+__device__)", "__shared__");
}

// With a size, it is an ordinary definition.
void drop_extern_of_shared(Lines& lines, const Place& place) {
  rewrite(lines[place.line], R"(\bextern\s+(?=[^;]*__shared__(?![^;]*\[\s*\])))", "");
}

// nvcc runs no constructor of a shared variable, so it becomes a reference to bare bytes.
void leave_shared_unconstructed(Lines& lines, const Place& place) {
  rewrite(
      lines[place.line],
      R"((?:static\s+)?__shared__\s+((?:[\w:\s]|<[^;=]*>)+?)\s*\b(\w+)\s*((?:\[[^\];]+\]\s*)*);)",
      "typedef $1 __type_of_$2$3; __attribute__((shared, aligned(alignof(__type_of_$2)))) char "
      "__bytes_of_$2[sizeof(__type_of_$2)]; __type_of_$2& $2 = *(__type_of_$2*)__bytes_of_$2;");
}

// Before the name at `place`, and whatever classes it is in.
void qualify(Lines& lines, const Place& place, const char* qualifiers) {
  std::string& line = lines[place.line];
  std::size_t at = std::min(place.column, line.size());
  for (int depth = 0; at > 0; --at) {
    const unsigned char c = line[at - 1];
    if (depth == 0 && std::isalnum(c) == 0 && c != '_' && c != ':' && c != '~' &&
        (c != '>' || line[at] != ':'))
      break;
    depth += int(c == '>') - int(c == '<');
  }
  line.insert(at, qualifiers);
}

// To nvcc, a function runs wherever any of its declarations says; to clang they are overloads.
void run_anywhere(Lines& lines, const Place& place) {
  qualify(lines, place, " __host__ __device__ ");
}

void run_on_device(Lines& lines, const Place& place) {
  const std::string& line = lines[place.line];
  if (line.substr(0, place.column).find("__device__") == std::string::npos)
    qualify(lines, place, " __device__ ");
}

void give_main_a_type(Lines& lines, const Place& place) {
  rewrite(lines[place.line], R"(^\s*(?=main\s*\())", "int ");
}

// `char* argv` and `char** argv[]` are only warnings to nvcc.
void retype_argv(Lines& lines, const Place& place) {
  rewrite(lines[place.line], R"((\bmain\s*\([^,]*,)[^,)]*?(\w+)[\s\[\]]*(?=[,)]))", "$1 char** $2");
}

// g++ takes `int a[n] = {0}`. The host's variables start as zeros here anyway. `place` is at `n`.
void drop_zeros_of_array(Lines& lines, const Place& place) {
  std::string& line = lines[place.line];
  const std::size_t at = std::min(place.column, line.size());
  std::string rest = line.substr(at);
  rewrite(
      rest,
      R"(^([^\]]*\](?:\s*\[[^\]]*\])*)\s*=?\s*\{[\s{}]*(?:0\.?0*f?|false|NULL|nullptr)?[\s,}]*\})",
      "$1");
  line = line.substr(0, at) + rest;
}

// nvcc takes `%laneid` for `%%laneid`. From the literal at `place` to the end of the asm's text.
void escape_registers(Lines& lines, const Place& place) {
  const std::string before = lines[place.line].substr(0, place.column);
  if (std::ranges::count(before, '"') % 2 == 0) return;  // a macro's use
  bool quoted = true;
  for (std::size_t i = place.line, at = before.rfind('"') + 1; i < lines.size(); ++i, at = 0) {
    for (std::string& line = lines[i]; at < line.size(); ++at) {
      if (!quoted && (line[at] == ':' || line[at] == ')')) return;
      if (line[at] == '"') quoted = !quoted;
      if (line[at] == '%' && std::isalpha(static_cast<unsigned char>(line[++at])) != 0) {
        line.insert(at, "%");
      }
    }
  }
}

void name_surface_reference(Lines& lines, const Place& place) {
  rewrite(lines[place.line], R"(\bsurface(?=\s*<))", "__surface_reference");
}

// Programs define for themselves what their architecture lacks, and the headers here have all of
// Volta's. The attribute makes the program's function an overload that is preferred.
void prefer_own_function(Lines& lines, const Place& place) {
  const std::string& line = lines[place.line];
  if (line.find('(', place.column) != std::string::npos)
    qualify(lines, place, R"( __attribute__((enable_if(true, ""))) )");
}

// clang folds a shift by a constant that is too large to nonsense. See warpglass/shifts.h.
void clamp_shift(Lines& lines, const Place& place) {
  std::string& line = lines[place.line];
  const std::string_view rest = std::string_view(line).substr(std::min(place.column, line.size()));
  if (!rest.starts_with("<<") && !rest.starts_with(">>")) return;  // a macro's use
  const bool assigns = rest.substr(2).starts_with('=');
  line.insert(place.column + (assigns ? 3 : 2),
              assigns ? " __warpglass_places{} = " : " __warpglass_places{} + ");
}

struct Rule {
  const char* complaint;
  Remedy remedy;
};

constexpr std::array<Rule, 14> kRules = {{
    {"error: expected expression", join_chevrons},
    {"loop to follow '#pragma", drop_stray_pragma},
    {"are not allowed on non-static local variables", drop_device_of_shared},
    {"cannot be 'extern'", drop_extern_of_shared},
    {"initialization is not supported for __shared__", leave_shared_unconstructed},
    {"cannot overload __host__", run_anywhere},
    {"cannot overload __device__", run_anywhere},
    {"error: out-of-line definition of", run_on_device},
    {"a type specifier is required", give_main_a_type},
    {"second parameter of 'main'", retype_argv},
    {"variable-sized object may not be initialized", drop_zeros_of_array},
    {"invalid % escape in inline assembly", escape_registers},
    {"no template named 'surface'", name_surface_reference},
    {": shift count", clamp_shift},
}};

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

// The last first, so that an edit moves none of those to come.
std::map<Place, Remedy, std::greater<>> remedies_for(const std::string& messages) {
  static const std::regex colour("\033\\[[0-9;]*m"),
      located(R"(^(\S.*?):(\d{1,9}):(\d{1,9}): (.*))");
  std::map<Place, Remedy, std::greater<>> remedies;
  Remedy last = nullptr;
  std::optional<Place> redefinition;
  for (const std::string& coloured : lines_of(messages)) {
    const std::string message = std::regex_replace(coloured.substr(0, kLongestLine), colour, "");
    std::smatch parts;
    if (!std::regex_match(message, parts, located)) continue;
    const std::string text = parts[4];
    const Place place{parts[1], std::stoul(parts[2]) - 1, std::stoul(parts[3]) - 1};
    if (redefinition && text.starts_with("note: previous") &&
        place.file.starts_with((share_dir() / "include").string())) {
      remedies[*redefinition] = prefer_own_function;
    }
    redefinition =
        text.starts_with("error: redefinition of '") ? std::optional(place) : std::nullopt;
    const auto* rule = std::ranges::find_if(kRules, [&](const Rule& each) {
      // In a constant expression, the shift is named by a note.
      return (text.starts_with("error") || text.starts_with("note: shift count")) &&
             text.find(each.complaint) != std::string::npos;
    });
    const bool is_other_place =
        (last == run_anywhere && text.starts_with("note: previous")) ||
        ((last == escape_registers || last == clamp_shift) && text.starts_with("note: expanded"));
    last = rule != kRules.end() ? rule->remedy : is_other_place ? last : nullptr;
    if (last != nullptr) remedies[place] = last;
  }
  return remedies;
}

}  // namespace

bool Dialect::mend(const std::string& messages) {
  bool changed = false;
  for (const auto& [place, remedy] : remedies_for(messages)) {
    if (!std::filesystem::is_regular_file(place.file)) continue;
    const auto known = lines_.find(place.file);
    const Lines before = known != lines_.end() ? known->second : lines_of(read_file(place.file));
    Lines after = before;
    if (place.line < after.size()) remedy(after, place);
    if (after == before) continue;
    lines_[place.file] = std::move(after);
    changed = true;
  }
  return changed;
}

std::vector<std::string> Dialect::options(const std::filesystem::path& folder) const {
  std::vector<std::string> words;
  for (const auto& [file, lines] : lines_) {
    const std::string copy = folder / fmt::format("mended{}", words.size());
    write_file(copy, fmt::format("{}\n", fmt::join(lines, "\n")));
    words.insert(words.end(),
                 {"-Xclang", "-remap-file", "-Xclang", fmt::format("{};{}", file, copy)});
  }
  return words;
}

}  // namespace warpglass::cli
