// A chip's keys. Each model binds the fields of its configuration to names, with a default, the
// values that are allowed, a unit and a meaning; chip files, --set and `warpglass gpus` all work
// from that list.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

class Settings {
 public:
  struct Key {
    std::string name;
    std::string by_default;
    std::string unit;
    std::string meaning;
    std::function<std::string()> get;
    std::function<void(const std::string&)> set;  // throws InputError for a value it cannot take
  };

  struct Range {
    unsigned min;
    unsigned max;
    bool power_of_two = false;
  };

  void number(const std::string& name, unsigned& field, unsigned by_default, Range range,
              const std::string& unit, const std::string& meaning);
  // A list of numbers, written with commas between them.
  void numbers(const std::string& name, std::vector<unsigned>& field,
               const std::vector<unsigned>& by_default, Range range, const std::string& unit,
               const std::string& meaning);
  void flag(const std::string& name, bool& field, bool by_default, const std::string& meaning);
  void text(const std::string& name, std::string& field, const std::string& by_default,
            const std::string& meaning);

  // `options` names the values 0, 1, ... of the field, which is an enumeration or an index.
  template <typename Enum>
  void choice(const std::string& name, Enum& field, const std::string& by_default,
              const std::vector<std::string>& options, const std::string& meaning) {
    keys_.push_back({name, by_default, alternatives(options), meaning,
                     [&field, options] { return options[static_cast<std::size_t>(field)]; },
                     [&field, name, options](const std::string& value) {
                       field = static_cast<Enum>(index_of(name, value, options));
                     }});
  }

  void set_defaults() const;

  // Throws InputError, naming the key and the nearest valid key or value.
  void set(const std::string& name, const std::string& value) const;

  const std::vector<Key>& keys() const { return keys_; }

 private:
  static std::string alternatives(const std::vector<std::string>& options);
  static std::size_t index_of(const std::string& name, const std::string& value,
                              const std::vector<std::string>& options);

  std::vector<Key> keys_;
};

// For a value that other keys rule out. Throws InputError: "KEY = VALUE is impossible: REASON; the
// nearest valid value is NEAREST".
[[noreturn]] void refuse_setting(std::string_view key, std::uint64_t value, std::string_view reason,
                                 std::uint64_t nearest_valid);

}  // namespace warpglass
