// The RTL's files: the project's, less those whose module or package a user's file declares.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tb/loader/tokens.h"

namespace warpglass::units {

struct Source {
  std::string name;  // of the copy that a tool reads; no two sources of a design share one
  std::filesystem::path path;
  std::string text;
  std::vector<Token> tokens;
  std::vector<Token> declared;  // its modules, packages and interfaces
  std::vector<Token> roles;     // those of them that the project's RTL has too
  bool in_users_folder = false;
  bool is_users = false;   // and it is no mere copy of the project's
  bool is_header = false;  // it is read only through `include

  // "PATH:LINE" of the first `word` in that module, or else of the module.
  std::string place_of(std::string_view module, std::string_view word = {}) const;

  bool declares(std::string_view unit) const;

  // Whether that port of the module is an output.
  bool has_output(std::string_view module, std::string_view port) const;
};

// What one design is made of. A file comes after the packages that it uses, and the top's is last.
using SourceList = std::vector<const Source*>;

// `text` with the path of each source in place of its name, where that starts a "NAME:LINE".
std::string with_paths(std::string text, const SourceList& sources);

// In name order, at any depth, but for hidden files and folders. Throws InputError, also for a link
// that leads out of the folder.
std::vector<std::filesystem::path> rtl_files_in(const std::filesystem::path& folder);

class SourceTree {
 public:
  // Throws InputError if `users_dir` is given and replaces nothing, or replaces something twice.
  explicit SourceTree(const std::filesystem::path& users_dir);
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;

  // Further modules of the project's.
  void add_folder(const std::filesystem::path& folder);

  // Puts generated text in place of a module, be it the user's or the project's, or adds one.
  void generate(const std::string& module, std::string text);

  // Changes the text of the source that has this name.
  void edit(const std::string& name, std::string text);

  // A source like `original` but for its text, which only the caller's designs use.
  const Source* variant(const Source& original, std::string text);

  // Every file of RTL in the user's folder.
  const SourceList& users_sources() const { return users_sources_; }

  // Whether a file of the user's declares this, and is no mere copy.
  bool is_users(std::string_view unit) const;

  // The file that $readmemh or $readmemb names. Throws InputError unless it lies in the user's
  // folder. Any thread may call it.
  std::filesystem::path memory_file(const std::string& name) const;

  // Just the files that the module needs.
  SourceList used_by(const std::string& top) const;

 private:
  // Every word of every file is looked up, each time a run starts.
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Index = std::unordered_map<std::string, SourceList, NameHash, std::equal_to<>>;

  const Source& with_text(const Source* source) const;
  void add_users(const std::vector<std::filesystem::path>& files);
  void replace_with(Source& source);
  void refuse_near_miss(const Source& source) const;
  void name_copy(Source& source, bool is_included);
  const Source* needed_by(const Source& source, const Token& token) const;
  void collect(const Source& source, SourceList& seen, SourceList& ordered) const;

  std::filesystem::path users_dir_;
  std::deque<Source> sources_;
  SourceList users_sources_;
  std::map<std::string, const Source*, std::less<>> originals_;  // the project's, by module
  Index homes_;                                                  // what declares each module now
  Index by_file_name_;
  mutable std::map<const Source*, Source*> unread_;  // of the project's
  mutable Index designs_;                            // by top module
};

}  // namespace warpglass::units
