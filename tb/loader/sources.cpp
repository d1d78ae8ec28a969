#include "tb/loader/sources.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <span>
#include <utility>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"
#include "tb/loader/named_modules.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20;
constexpr unsigned kMaxFolderEntries = 20000;

bool has_header_name(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".svh" || extension == ".vh";
}

bool has_rtl_name(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".sv" || extension == ".v" || has_header_name(file);
}

// Whether it is a file that lies in the folder, once all links are followed.
bool is_file_in(const fs::path& file, const fs::path& folder) {
  std::error_code missing;
  const fs::path real = fs::canonical(file, missing), root = fs::canonical(folder, missing);
  return !real.empty() && !root.empty() && fs::is_regular_file(real) &&
         std::ranges::mismatch(root, real).in1 == root.end();
}

// With LF at the ends of lines, and without `line directives, so that messages name real places.
std::string read_source(const fs::path& path) {
  std::string text = read_text(path, kMaxSourceBytes);
  // It would seem to declare nothing, and so leave the project's module in its place.
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError("{}:1: this file is in UTF-16; save it as UTF-8", path.string());
  }
  std::erase(text, '\r');
  if (text.find("`line") == std::string::npos) return text;
  for (const Token& token : tokenize(text)) {
    if (token.text != "`line") continue;
    const auto start = text.begin() + (token.text.data() - text.data());
    std::fill(start, std::find(start, text.end(), '\n'), ' ');
  }
  return text;
}

// Tokens point into the text, so all of them are made anew.
void set_text(Source& source, std::string text) {
  std::set<std::string, std::less<>> roles;
  for (const Token& role : source.roles) roles.emplace(role.text);
  source.text = std::move(text);
  source.tokens = tokenize(source.text);
  source.roles = source.declared = declarations(source.tokens);
  std::erase_if(source.roles, [&](const Token& name) { return !roles.contains(name.text); });
}

// From the module's name to its end; empty if it is not there.
std::span<const Token> module_tokens(const Source& source, std::string_view module) {
  const auto name = std::ranges::find(source.declared, module, &Token::text);
  if (name == source.declared.end()) return {};
  const auto first = std::ranges::find(source.tokens, name->text.data(),
                                       [](const Token& token) { return token.text.data(); });
  return {first, std::ranges::find(first, source.tokens.end(), "endmodule", &Token::text)};
}

bool has_word(const Source& source, std::string_view word) {
  return std::ranges::find(source.tokens, word, &Token::text) != source.tokens.end();
}

const Source* only_one(const SourceList& homes, std::string_view unit) {
  if (homes.size() == 1) return homes.front();
  throw InputError("{}: {} is declared here and at {}; keep one of the two in the folder",
                   homes[1]->place_of(unit), unit, homes[0]->place_of(unit));
}

// Written for the dispatch unit that chose twice in a clock.
void refuse_outdated(const Source& source) {
  const bool is_policy = source.declares("warp_policy") && has_word(source, "retry_choice_o");
  if (!is_policy && !source.declares("warp_queue")) return;
  const std::string_view module = is_policy ? "warp_policy" : "warp_queue";
  throw InputError(
      "{}: this {} is for an earlier dispatch unit; CHANGELOG.md has the upgrade step, "
      "under \"A scheduling policy of your own\"",
      source.place_of(module), module);
}

}  // namespace

std::vector<fs::path> rtl_files_in(const fs::path& folder) try {
  std::vector<fs::path> files;
  unsigned entries = 0;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (++entries > kMaxFolderEntries) {
      throw InputError("{}: the folder is over the limit of {} files", folder.string(),
                       kMaxFolderEntries);
    }
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (has_rtl_name(path)) {
      if (entry->is_symlink() && !is_file_in(path, folder)) {
        throw InputError("{}: this link leads to no file inside {}; put the file itself there",
                         path.string(), folder.string());
      }
      if (entry->is_regular_file()) files.push_back(path);
    }
  }
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError("{}: cannot read the folder: {}", folder.string(), error.code().message());
}

std::string Source::place_of(std::string_view module, std::string_view word) const {
  const std::span<const Token> body = module_tokens(*this, module);
  auto token = std::ranges::find(body, word, &Token::text);
  if (token == body.end()) token = body.begin();
  return fmt::format("{}:{}", path.string(), body.empty() ? 1 : token->line);
}

bool Source::declares(std::string_view unit) const {
  return std::ranges::find(declared, unit, &Token::text) != declared.end();
}

bool Source::has_output(std::string_view module, std::string_view port) const {
  // Verilog's older style names the ports first, and gives their directions later.
  std::string_view direction;
  for (const Token& token : module_tokens(*this, module)) {
    if (token.text == port && !direction.empty()) return direction == "output";
    if (token.text == "input" || token.text == "output") direction = token.text;
  }
  return false;
}

std::string with_paths(std::string text, const SourceList& sources) {
  for (const Source* source : sources) {
    const std::string name = source->name + ':', path = source->path.string() + ':';
    for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
      if (at != 0 && text[at - 1] != ' ') continue;
      text.replace(at, name.size(), path);
      at += path.size() - 1;
    }
  }
  return text;
}

SourceTree::SourceTree(const fs::path& users_dir) : users_dir_(users_dir) {
  add_folder(share_dir() / "rtl");
  if (users_dir.empty()) return;
  const std::vector<fs::path> files = rtl_files_in(users_dir);
  if (files.empty()) {
    throw InputError("{}: the folder replaces nothing: it holds no .sv file", users_dir.string());
  }
  add_users(files);
  const auto replaces = [&](const Source* source) {
    const auto is_named = [](const Token& unit) { return named_modules().contains(unit.text); };
    return !source->roles.empty() || std::ranges::any_of(source->declared, is_named) ||
           by_file_name_.at(source->path.filename()).size() > 1;
  };
  if (std::ranges::any_of(users_sources_, replaces)) return;

  const Source& first = *users_sources_.front();
  const std::string name(first.declared.empty() ? first.path.stem().string()
                                                : std::string(first.declared.front().text));
  std::vector<std::string> names;
  names.reserve(originals_.size());
  for (const auto& [unit, original] : originals_) names.push_back(unit);
  throw InputError(
      "{}: the folder replaces nothing: the RTL has no module or package {}; the nearest is {}",
      users_dir.string(), name, nearest(name, names));
}

// A file of the project's is named after what it declares, so a run reads only those that it uses.
void SourceTree::add_folder(const fs::path& folder) {
  for (const fs::path& path : rtl_files_in(weakly_canonical(folder))) {
    Source& source = sources_.emplace_back(Source{.name = path.filename(), .path = path});
    source.is_header = has_header_name(path);
    unread_[&source] = &source;
    by_file_name_[source.name].push_back(&source);
    if (source.is_header) continue;
    const auto& [unit, original] = *originals_.insert_or_assign(path.stem(), &source).first;
    source.declared = {{unit, 1}};
    homes_[unit] = {original};
  }
}

const Source& SourceTree::with_text(const Source* source) const {
  if (const auto unread = unread_.extract(source)) {
    set_text(*unread.mapped(), read_source(source->path));
    unread.mapped()->roles = source->declared;
  }
  return *source;
}

void SourceTree::add_users(const std::vector<fs::path>& files) {
  std::set<std::string_view> included;
  for (const fs::path& path : files) {
    Source& source = sources_.emplace_back(Source{.path = path, .in_users_folder = true});
    set_text(source, read_source(path));
    refuse_outdated(source);
    replace_with(source);
    users_sources_.push_back(&source);
    by_file_name_[path.filename()].push_back(&source);
    for (std::size_t i = 1; i < source.tokens.size(); ++i) {
      if (source.tokens[i - 1].text == "`include") included.insert(unquoted(source.tokens[i]));
    }
  }
  for (Source& source : sources_) {
    if (!source.in_users_folder) continue;
    const bool is_included = included.contains(source.path.filename().string());
    source.is_header = source.declared.empty() || (is_included && has_header_name(source.path));
    name_copy(source, is_included || source.is_header);
    refuse_near_miss(source);
  }
}

void SourceTree::replace_with(Source& source) {
  source.is_users = true;
  for (const Token& unit : source.declared) {
    SourceList& homes = homes_[std::string(unit.text)];
    std::erase_if(homes, [&](const Source* home) {
      return !home->in_users_folder || home == &source;  // `ifdef may give it two headers
    });
    homes.push_back(&source);
    const auto original = originals_.find(unit.text);
    if (original == originals_.end()) continue;
    only_one(homes, unit.text);
    source.roles.push_back(unit);
    source.is_users = source.text != with_text(original->second).text;
  }
}

// A file that was meant to replace one of the project's must not be passed over in silence.
void SourceTree::refuse_near_miss(const Source& source) const {
  if (!source.roles.empty() || has_header_name(source.path)) return;
  const std::string stem = lower_case(source.path.stem().string());
  if (originals_.contains(stem) && !homes_.at(stem).front()->in_users_folder) {
    throw InputError("{}:1: this file is named after the project's, so it must declare {}",
                     source.path.string(), stem);
  }
  for (const Token& unit : source.declared) {
    const std::string meant = lower_case(unit.text);
    const auto uses_it = [&](const Source* other) {
      return other != &source && has_word(*other, unit.text);
    };
    if (!originals_.contains(meant) || std::ranges::any_of(users_sources_, uses_it)) continue;
    throw InputError("{}: nothing uses {}; to replace the project's, spell it {}",
                     source.place_of(unit.text), unit.text, meant);
  }
}

// The tools take some characters of a name for options or variables. A file that is included has to
// keep its name all the same.
void SourceTree::name_copy(Source& source, bool is_included) {
  std::string name = source.path.filename();
  if (!is_included && source.in_users_folder && !source.is_users) {
    name = originals_.find(source.roles.front().text)->second->name;  // so its build is at hand
  } else if (!is_included) {
    name = source.path.stem();
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    name += lower_case(source.path.extension().string());
    const auto clashes = [&](const Source& other) {
      const auto is_in_use = [&](const Token& unit) {
        return other.in_users_folder || homes_.find(unit.text)->second.front() == &other;
      };
      return other.name == name && std::ranges::any_of(other.declared, is_in_use);
    };
    while (std::ranges::any_of(sources_, clashes)) name.insert(0, "_");
  }
  source.name = name;
}

void SourceTree::generate(const std::string& module, std::string text) {
  const auto original = originals_.find(module);
  const Source added{.name = module + ".sv", .path = module + ".sv"};
  homes_[module] = {
      variant(original != originals_.end() ? with_text(original->second) : added, std::move(text))};
  designs_.clear();
}

void SourceTree::edit(const std::string& name, std::string text) {
  // The latest of a name is the one in use.
  Source& source = *std::ranges::find(sources_.rbegin(), sources_.rend(), name, &Source::name);
  with_text(&source);
  set_text(source, std::move(text));
  designs_.clear();
}

const Source* SourceTree::variant(const Source& original, std::string text) {
  Source& source = sources_.emplace_back(original);
  set_text(source, std::move(text));
  return &source;
}

bool SourceTree::is_users(std::string_view unit) const {
  const auto homes = homes_.find(unit);
  return homes != homes_.end() && homes->second.front()->is_users;
}

fs::path SourceTree::memory_file(const std::string& name) const {
  const fs::path folder = users_dir_.empty() ? share_dir() / "rtl" : users_dir_;
  std::vector<fs::path> places = {folder / name};
  for (const Source* source : users_sources_) places.push_back(source->path.parent_path() / name);
  places.emplace_back(name);
  for (const fs::path& place : places) {
    if (is_file_in(place, folder)) return place;
  }
  throw InputError("$readmemh and $readmemb may read only files inside {}, and {:?} is none",
                   folder.string(), name);
}

SourceList SourceTree::used_by(const std::string& top) const {
  if (!homes_.contains(top)) throw InputError("the RTL has no module {}", top);
  if (const auto known = designs_.find(top); known != designs_.end()) return known->second;
  SourceList seen, ordered;
  collect(*only_one(homes_.at(top), top), seen, ordered);
  return designs_[top] = ordered;
}

// The file that declares what the word names, if that is another.
const Source* SourceTree::needed_by(const Source& source, const Token& token) const {
  const auto homes = homes_.find(token.text);
  if (homes == homes_.end() || source.declares(token.text)) return nullptr;
  // A variable may be spelled like a module that its file cannot be using.
  if (!source.is_users && !originals_.contains(token.text)) return nullptr;
  const auto is_package = [](const Source& file) { return has_word(file, "endpackage"); };
  if (!token.text.ends_with("_pkg") && is_package(source) && !has_word(source, "endmodule") &&
      !is_package(with_text(homes->second.front()))) {
    return nullptr;
  }
  return only_one(homes->second, token.text);
}

void SourceTree::collect(const Source& source, SourceList& seen, SourceList& ordered) const {
  if (std::ranges::count(seen, &source) != 0) return;
  seen.push_back(&source);
  bool included = false;
  for (const Token& token : with_text(&source).tokens) {
    if (!std::exchange(included, token.text == "`include")) {
      if (const Source* const home = needed_by(source, token)) collect(*home, seen, ordered);
      continue;
    }
    const auto named = by_file_name_.find(unquoted(token));
    if (named == by_file_name_.end()) {
      throw InputError("{}:{}: cannot include {}: give the bare name of a file among the RTL's",
                       source.path.string(), token.line, token.text);
    }
    const SourceList& files = named->second;  // the user's come last
    if (std::ranges::count_if(files, &Source::in_users_folder) > 1) {
      throw InputError("{}: {} has the same name", files.back()->path.string(),
                       files[files.size() - 2]->path.string());
    }
    collect(*files.back(), seen, ordered);
  }
  ordered.push_back(&source);
}

}  // namespace warpglass::units
