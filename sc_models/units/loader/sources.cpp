#include "sc_models/units/loader/sources.h"

#include <algorithm>
#include <span>

#include "sw/support/errors.h"
#include "sw/support/files.h"
#include "sw/support/text.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20;
constexpr unsigned kMaxFolderEntries = 20000;

bool is_header_name(std::string_view name) {
  return name.ends_with(".svh") || name.ends_with(".vh");
}

// The tokens that name a module, package or interface where it is declared.
std::vector<const Token*> declarations(const std::vector<Token>& tokens) {
  std::vector<const Token*> names;
  bool declaring = false;
  for (const Token& token : tokens) {
    if (token.text == "automatic" || token.text == "static") continue;
    if (declaring) names.push_back(&token);
    declaring = token.text == "module" || token.text == "package" || token.text == "interface";
  }
  return names;
}

// From the module's name to its end; empty if it is not there.
std::span<const Token> module_tokens(const std::vector<Token>& tokens, std::string_view module) {
  for (const Token* name : declarations(tokens)) {
    if (name->text != module) continue;
    const Token* end = tokens.data() + tokens.size();
    return {name, std::ranges::find(name, end, "endmodule", &Token::text)};
  }
  return {};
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
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".sv") || name.ends_with(".v") || is_header_name(name)) {
      if (entry->is_regular_file()) files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError("{}: cannot read the folder: {}", folder.string(), error.code().message());
}

std::string Source::place_of(std::string_view module, std::string_view word) const {
  const std::span<const Token> body = module_tokens(tokens, module);
  auto token = std::ranges::find(body, word, &Token::text);
  if (token == body.end()) token = body.begin();
  return fmt::format("{}:{}", path.string(), body.empty() ? 1 : token->line);
}

bool Source::declares(std::string_view unit) const { return !module_tokens(tokens, unit).empty(); }

bool Source::has_output(std::string_view module, std::string_view port) const {
  bool output = false;
  for (const Token& token : module_tokens(tokens, module)) {
    if (token.text == port) return output;
    if (token.text == "input" || token.text == "output") output = token.text == "output";
  }
  return false;
}

bool Source::is_header() const { return is_header_name(name); }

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

SourceTree::SourceTree(const fs::path& users_dir) {
  add_folder(share_dir() / "rtl");
  if (users_dir.empty()) return;
  std::vector<std::string> names;
  for (const auto& [name, path] : paths_) names.push_back(name);

  const std::vector<fs::path> files = rtl_files_in(users_dir);
  for (const fs::path& path : files) add_users(path);
  if (!replaced_.empty()) return;
  if (files.empty()) {
    throw InputError("{}: the folder replaces nothing: it holds no .sv file", users_dir.string());
  }
  const std::string first = files.front().filename();
  throw InputError(
      "{}: the folder replaces nothing: no file of the RTL is named {}; the nearest is {}",
      users_dir.string(), first, nearest(first, names));
}

void SourceTree::add_folder(const fs::path& folder) {
  for (const fs::path& path : rtl_files_in(weakly_canonical(folder))) {
    paths_.emplace(path.filename(), path);
    homes_.emplace(path.stem(), path.filename());
  }
}

void SourceTree::add_users(const fs::path& path) {
  const std::string name = path.filename();
  if (sources_.contains(name)) {
    throw InputError("{}: {} has the same name", path.string(), paths_[name].string());
  }
  const fs::path original = std::exchange(paths_[name], path);
  const Source& source = read(name);
  sources_[name].is_users = original.empty() || read_text(original) != source.text;
  if (!original.empty()) replaced_.push_back(path);

  if (!original.empty() && !source.is_header() && !source.declares(path.stem().string())) {
    throw InputError("{}:1: this file replaces the project's, so it must declare {}", path.string(),
                     path.stem().string());
  }
  // A new file does not take the place of a module of the project's: only its namesake does.
  for (const Token* declared : declarations(source.tokens)) {
    homes_.emplace(declared->text, name);
  }
}

void SourceTree::generate(const std::string& name, std::string text) {
  std::erase(replaced_, paths_[name].string());
  const bool was_users = is_users(name);
  keep(name, std::move(text));
  sources_[name].is_users = was_users;
}

const Source& SourceTree::read(const std::string& name) {
  const auto known = sources_.find(name);
  if (known != sources_.end()) return known->second;
  return keep(name, read_text(paths_.at(name), kMaxSourceBytes));
}

const Source& SourceTree::keep(const std::string& name, std::string text) {
  Source& source = sources_[name] = {name, paths_.at(name), std::move(text)};
  source.tokens = tokenize(source.text);
  return source;
}

SourceList SourceTree::used_by(const std::string& top) {
  if (!homes_.contains(top)) throw InputError("the RTL has no module {}", top);
  SourceList seen, ordered;
  collect(read(homes_[top]), seen, ordered);
  return ordered;
}

void SourceTree::collect(const Source& source, SourceList& seen, SourceList& ordered) {
  if (std::ranges::count(seen, &source) != 0) return;
  seen.push_back(&source);
  // A package can use no module, though one of its words may be spelled like one.
  const bool is_package = source.name.ends_with("_pkg.sv");
  bool included = false;
  for (const Token& token : source.tokens) {
    if (std::exchange(included, token.text == "`include")) {
      const std::string name(unquoted(token));
      if (!paths_.contains(name)) {
        throw InputError("{}:{}: cannot include {}: give the bare name of a file among the RTL's",
                         source.path.string(), token.line, token.text);
      }
      collect(read(name), seen, ordered);
    } else if (const auto home = homes_.find(token.text); home != homes_.end()) {
      if (is_package && !sources_.contains(home->second) && !token.text.ends_with("_pkg")) continue;
      if (!source.is_users || !source.declares(token.text)) {
        collect(read(home->second), seen, ordered);
      }
    }
  }
  ordered.push_back(&source);
}

}  // namespace warpglass::units
