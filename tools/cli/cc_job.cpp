#include "tools/cli/cc_job.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/support/errors.h"
#include "tools/cli/cc_options.h"
#include "tools/cli/cc_words.h"

namespace warpglass::cli {
namespace {

using CcTable = std::vector<CcOption>;

constexpr int kDeepestOptionsFile = 16;

const CcOption* option_named(const CcTable& table, const std::string& name) {
  const auto found = std::ranges::find_if(
      table, [&](const CcOption& option) { return std::ranges::count(option.names, name) != 0; });
  return found == table.end() ? nullptr : &*found;
}

// As in -DN=4, -lm and -O3.
bool has_joined_value(const std::string& word) {
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(word[1]) != std::string_view::npos;
  };
  return is_one_of("IDULlO") ||
         (is_one_of("mt") && std::isdigit(static_cast<unsigned char>(word[2])) != 0);
}

// A value in small letters lists all that are allowed.
void check_choice(const CcOption& option, const std::string& name, const std::string& value) {
  const bool is_open =
      std::ranges::any_of(option.value, [](char c) { return c >= 'A' && c <= 'Z'; });
  if (is_open || ('|' + option.value + '|').find('|' + value + '|') != std::string::npos) return;
  throw InputError("cc: {} takes {}, not '{}'", name, option.value, value);
}

class CcReader {
 public:
  void read(const CcTable& table, const Strings& words, int depth = 0);
  void read_variable(const CcTable& table, const char* name);
  CcJob finish();

 private:
  void take_other(const CcTable& table, const std::string& word);
  void read_files(const std::string& list, int depth);

  CcChoices choices_;
  Strings unknown_;
};

// A value follows its option as the next word, after `=`, or at once after one of a few letters.
void CcReader::read(const CcTable& table, const Strings& words, int depth) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_option = word->size() > 1 && word->front() == '-';
    std::string name = word->substr(0, word->find('='));
    std::size_t value_at = name.size() + 1;
    if (is_option && option_named(table, name) == nullptr && has_joined_value(*word)) {
      name = word->substr(0, value_at = 2);
    }
    const CcOption* option = option_named(table, name);
    if (option == nullptr) {
      take_other(table, *word);
      continue;
    }
    if (option->outcome == CcOption::Outcome::kRefused) {
      throw InputError("cc: {} is not supported: {}", name, option->remark);
    }
    std::string value;
    if (name != *word) {
      if (option->value.empty()) throw InputError("cc: {} takes no value", name);
      value = word->substr(value_at);
    } else if (!option->value.empty()) {
      if (++word == words.end()) throw InputError("cc: {} needs a value", name);
      value = *word;
    }
    check_choice(*option, name, value);
    if (option->act) option->act(choices_, value);
    if (option->names.front() == "-optf") read_files(value, depth + 1);
  }
}

void CcReader::read_files(const std::string& list, int depth) {
  for (const std::string& file : listed_paths(list)) {
    if (depth > kDeepestOptionsFile) {
      throw InputError("{}: options files are nested more than {} deep", file, kDeepestOptionsFile);
    }
    read(nvcc_options(), option_words(read_text(file), file), depth);
  }
}

void CcReader::read_variable(const CcTable& table, const char* name) {
  if (const char* text = std::getenv(name)) read(table, option_words(text, name));
}

void CcReader::take_other(const CcTable& table, const std::string& word) {
  CcJob& job = choices_.job;
  if (&table == &ptxas_options()) {
    throw InputError("cc: -Xptxas {} is not supported; `warpglass cc --help` lists what is", word);
  }
  if (word.starts_with("-Wl,")) {
    job.flags.link.push_back(word);
  } else if (word.size() > 1 && word.front() == '-') {
    choices_.host_words.push_back(word);
    // nvcc wants -Xcompiler before these too, but they can mean nothing else.
    const bool is_hosts = word[1] == 'W' || word[1] == 'f' || word[1] == 'm' || word == "-pthread";
    if (!is_hosts) unknown_.push_back(word);
  } else if (is_library(word)) {
    job.libraries.push_back(word);
    job.flags.link.push_back(word.starts_with('@') ? "./" + word : word);
  } else {
    job.inputs.push_back(word);
  }
}

CcJob CcReader::finish() {
  if (!unknown_.empty() && !choices_.forwards_unknown) {
    throw InputError(
        "cc: the option {} is not supported; `warpglass cc --help` lists those that are, and "
        "-Xcompiler passes one to the host's compiler",
        unknown_.front());
  }
  read_variable(ptxas_options(), "PTXAS_FLAGS");
  read(ptxas_options(), Strings(choices_.ptxas_words));
  return settled(std::move(choices_));
}

std::string help_for(const CcTable& table, const char* lead, CcOption::Outcome outcome) {
  std::string text;
  for (const CcOption& option : table) {
    if (option.outcome != outcome) continue;
    text += fmt::format("  {}{}", lead, fmt::join(option.names, " "));
    text += option.value.empty() ? "\n" : fmt::format(" <{}>\n", option.value);
    if (!option.remark.empty()) text += fmt::format("      {}\n", option.remark);
  }
  return text;
}

}  // namespace

CcJob parse_cc_job(const Strings& words) {
  CcReader reader;
  reader.read_variable(nvcc_options(), "NVCC_PREPEND_FLAGS");
  reader.read(nvcc_options(), words);
  reader.read_variable(nvcc_options(), "NVCC_APPEND_FLAGS");
  return reader.finish();
}

std::string cc_help() {
  using enum CcOption::Outcome;
  std::string text =
      "Compile and link, as nvcc does\nUsage: warpglass cc [OPTION]... FILE...\n\n"
      "The executable runs on any chip: give it to `warpglass run`, or start it by itself.\n";
  for (const auto& [outcome, heading] :
       {std::pair(kActs, "These act as in nvcc"), std::pair(kHarmless, "These change no answer"),
        std::pair(kRefused, "These are refused")}) {
    text += fmt::format("\n{}:\n{}{}", heading, help_for(nvcc_options(), "", outcome),
                        help_for(ptxas_options(), "-Xptxas: ", outcome));
  }
  return text;
}

}  // namespace warpglass::cli
