// The RTL's files: the project's, with those of a user's folder in place of their namesakes.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sc_models/units/loader/tokens.h"

namespace warpglass::units {

struct Source {
  std::string name;  // without a folder, as Verilator sees it
  std::filesystem::path path;
  std::string text;
  std::vector<Token> tokens;
  bool is_users = false;  // it comes from the user's folder, and is no mere copy of the project's

  // "PATH:LINE" of the first `word` in that module, or else of the module.
  std::string place_of(std::string_view module, std::string_view word = {}) const;

  // Whether it holds a module, package or interface of that name.
  bool declares(std::string_view unit) const;

  // Whether that port of the module is an output.
  bool has_output(std::string_view module, std::string_view port) const;

  // Whether it is read only through `include.
  bool is_header() const;
};

// What one design is made of. A file comes after the packages that it uses, and the top's is last.
using SourceList = std::vector<const Source*>;

// `text` with the path of each source in place of its name, where that starts a "NAME:LINE".
std::string with_paths(std::string text, const SourceList& sources);

// In name order, at any depth, but for hidden files and folders. Throws InputError.
std::vector<std::filesystem::path> rtl_files_in(const std::filesystem::path& folder);

class SourceTree {
 public:
  // Throws InputError if `users_dir` is given and replaces nothing.
  explicit SourceTree(const std::filesystem::path& users_dir);

  // Further modules of the project's, each in a file of its name.
  void add_folder(const std::filesystem::path& folder);

  // Puts generated text in place of the file `name`.
  void generate(const std::string& name, std::string text);

  const std::vector<std::string>& replaced_files() const { return replaced_; }

  // Whether the user's folder has a file of this name that is no mere copy.
  bool is_users(const std::string& name) const {
    return sources_.contains(name) && sources_.at(name).is_users;
  }

  // Reads just the files that the module needs.
  SourceList used_by(const std::string& top);

 private:
  void add_users(const std::filesystem::path& path);
  const Source& read(const std::string& name);
  const Source& keep(const std::string& name, std::string text);
  void collect(const Source& source, SourceList& seen, SourceList& ordered);

  std::map<std::string, std::filesystem::path, std::less<>> paths_;  // by file name
  std::map<std::string, std::string, std::less<>>
      homes_;                              // the file name of each module or package
  std::map<std::string, Source> sources_;  // those read so far
  std::vector<std::string> replaced_;
};

}  // namespace warpglass::units
