// A TOML table whose keys are asked for one by one. Each mistake is an InputError with its line.
#pragma once

#include <toml++/toml.h>

#include <array>
#include <filesystem>
#include <optional>
#include <set>

#include "base/support/errors.h"
#include "sw/shader/include/warpglass/vectors.h"

namespace warpglass::scene {

// A value, or the lack of one.
class Field {
 public:
  Field(const std::filesystem::path& file, const toml::node* node, std::string name)
      : file_(&file), node_(node), name_(std::move(name)) {}

  explicit operator bool() const { return node_ != nullptr; }
  const std::string& name() const { return name_; }
  bool is_text() const { return node_->is_string(); }
  bool is_table() const { return node_->is_table(); }
  bool is_list() const { return node_->is_array(); }

  std::string place() const;  // FILE:LINE
  [[noreturn]] void fail(const std::string& message) const;

  // Runs `action`, and puts this place before any error.
  template <typename Action>
  auto located(const Action& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  bool flag() const;
  std::string text() const;
  std::filesystem::path path() const;  // from the file's folder
  unsigned whole(unsigned least, unsigned most) const;
  float number() const;
  float number_above(float bound) const;
  std::vector<float> numbers() const;                      // of lists within lists too
  vec4 vector(std::size_t least, std::size_t most) const;  // filled up from 0, 0, 0, 1
  vec3 triple() const;                                     // one number serves for all three
  std::array<unsigned, 2> size(unsigned most) const;
  std::size_t choice(const std::vector<std::string>& names) const;
  std::vector<Field> items() const;    // of a list; any other value is one item, and no value none
  std::vector<Field> entries() const;  // of a table

 private:
  friend class Fields;
  [[noreturn]] void expected(std::string_view what) const;

  const std::filesystem::path* file_;
  const toml::node* node_;
  std::string name_;
};

class Fields {
 public:
  explicit Fields(const Field& table);

  Field operator[](const std::string& key);

  // Refuses a key that was never asked for.
  void finish() const;

 private:
  Field table_;
  std::set<std::string> asked_;
};

}  // namespace warpglass::scene
