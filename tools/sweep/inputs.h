// Everything that a sweep's rows depend on.
//
// What can be moved is copied, and the runs read the copies. What cannot be is watched, so that a
// run can tell that it did not read what the sweep began with.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::sweep {

// The size and time of each file, by its path.
using Stamps = std::map<std::string, std::string>;

std::optional<std::string> first_changed(const Stamps& stamps,
                                         const std::filesystem::path& directory = {});

// NAME=VALUE, for the environment of a run.
std::vector<std::string> settings_to_list_opens(const std::filesystem::path& list);

// Those of that list whose paths matter, as they were when first opened. A name that was relative
// is from `directory`.
Stamps opened_files(const std::filesystem::path& list, const std::filesystem::path& directory,
                    const std::function<bool(const std::string&)>& matters);

struct Copy {
  std::string bytes;
  bool is_program = false;
};
using Copies = std::map<std::filesystem::path, Copy>;

// A string that a function returns changes with the contents of what it was given.
class Inputs {
 public:
  // `outputs` are the sweep's own files, the folder of its records first.
  explicit Inputs(std::vector<std::filesystem::path> outputs) : outputs_(std::move(outputs)) {}

  // The folder that will hold these, which is named after their contents.
  std::filesystem::path keep(Copies files);
  void write_copies() const;
  std::filesystem::path store() const;  // of all such folders

  // At any depth, but for hidden files, backups and the sweep's own. Throws InputError past a
  // limit.
  std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) const;

  // Warpglass itself, its RTL and presets, the tools that it runs, and the variables that it reads.
  std::string watch_product();

  // An executable or a shared library, with the libraries that it loads.
  std::string watch_binary(const std::filesystem::path& file);
  std::string watch_libraries(const std::filesystem::path& file);

  // The files and folders that a program's arguments name.
  std::string watch_arguments(const std::vector<std::string>& arguments);

  Stamps fixed;  // no run changes these
  Stamps named;  // a program may write these itself

 private:
  std::string watch(const std::filesystem::path& file, Stamps& stamps);
  std::string watch_named_folder(const std::filesystem::path& folder);
  std::string watch_script(const std::filesystem::path& file);

  std::vector<std::filesystem::path> outputs_;
  std::map<std::filesystem::path, Copies> folders_;
  std::map<std::filesystem::path, std::string> digests_;
};

}  // namespace warpglass::sweep
