#include "tb/loader/diagnostics.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "base/support/errors.h"

namespace warpglass::units {
namespace {

constexpr unsigned kMaxErrorsShown = 5;

// Lines of Verilator's that say nothing about the design.
constexpr std::array kNoise = {"verilator.org/", "and lint_on around source", "n instance ",
                               "%Error: Exiting due to", "%Error: Cannot continue"};

struct Diagnostic {
  bool is_error;
  std::string kind;  // of a warning, as in "LATCH"
  std::string text;  // from "NAME:LINE:" on, with the lines that follow
  const Source* source = nullptr;
  unsigned line = 0;

  bool mentions(std::string_view words) const { return text.find(words) < text.find('\n'); }
  bool is_about_a_pin() const {
    return mentions("in not found") || mentions("missing pin") || mentions("port connection") ||
           mentions("Parameter not found");
  }
  // "… expects 32 bits on the pin connection, but … generates 64 bits."
  bool is_about_a_narrow_port() const {
    const auto number_after = [&](std::string_view word) {
      return std::strtoul(&text[text.find(word) + word.size()], nullptr, 10);
    };
    return mentions(" expects ") && mentions(" generates ") &&
           number_after(" expects ") < number_after(" generates ");
  }
  // It would show the text of a file that is none of the design's.
  bool is_foreign() const { return source == nullptr && text.find(" | ") != std::string::npos; }
  std::string quoted_name() const {
    const std::size_t start = text.find('\'') + 1;
    return text.substr(start, text.find('\'', start) - start);
  }
};

Diagnostic start_diagnostic(const std::string& line, const SourceList& sources) {
  const std::string head = line.substr(0, line.find(':'));
  Diagnostic diagnostic{line.starts_with("%Error"), head.substr(head.find('-') + 1),
                        line.substr(line.find(' ') + 1)};
  for (const Source* source : sources) {
    if (!diagnostic.text.starts_with(source->name + ':')) continue;
    diagnostic.source = source;
    diagnostic.line = std::strtoul(&diagnostic.text[source->name.size() + 1], nullptr, 10);
  }
  return diagnostic;
}

std::vector<Diagnostic> parse(const std::string& output, const SourceList& sources) {
  std::vector<Diagnostic> all;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (std::ranges::any_of(kNoise, [&](auto words) { return line.find(words) != line.npos; }))
      continue;
    if (line.starts_with("%Error") || line.starts_with("%Warning")) {
      all.push_back(start_diagnostic(line, sources));
    } else if (!all.empty()) {
      all.back().text += '\n' + line;
    }
  }
  return all;
}

struct Instance {
  const Source* source;
  std::string_view module;
};

// The user's replacement of a module, if that is what is instantiated at the diagnostic's line.
std::optional<Instance> users_instance_at(const Diagnostic& diagnostic, const SourceList& sources) {
  if (diagnostic.source == nullptr) return {};
  std::optional<Instance> last;
  for (const Token& token : diagnostic.source->tokens) {
    if (token.line > diagnostic.line) break;
    if (token.text.ends_with("_pkg")) continue;
    for (const Source* home : sources) {
      if (home->declares(token.text)) last = {home, token.text};
    }
  }
  const bool replaces = last && last->source->is_users &&
                        std::ranges::count(last->source->roles, last->module, &Token::text) != 0;
  return replaces ? last : std::nullopt;
}

void refuse_port_mismatch(const Diagnostic& diagnostic, const SourceList& sources) {
  if (!diagnostic.is_about_a_pin()) return;
  const std::optional<Instance> instance = users_instance_at(diagnostic, sources);
  if (!instance) return;
  // Between two files of the user's, the ports are theirs to change, but not to lose bits in.
  if (diagnostic.source->is_users && !diagnostic.is_about_a_narrow_port()) return;
  const std::string pin = diagnostic.quoted_name();
  if (diagnostic.mentions("missing pin") && instance->source->has_output(instance->module, pin)) {
    return;  // an output of the user's own, which may stay open
  }
  throw InputError("{}: {} does not fit its place in {}, at {}:\n{}",
                   instance->source->place_of(instance->module, pin), instance->module,
                   diagnostic.source->path.filename().string(), pin,
                   with_paths(diagnostic.text, sources));
}

// What to say first if Verilator noticed a fault of the user's only in a file of the project's.
std::string blame(const Diagnostic& first, const SourceList& sources) {
  if (first.source != nullptr && first.source->is_users) return "";
  const auto any = std::ranges::find_if(sources, &Source::is_users);
  if (any == sources.end()) return "";
  const std::optional<Instance> instance = users_instance_at(first, sources);
  const Source& source = instance ? *instance->source : **any;
  return source.place_of(instance                ? instance->module
                         : !source.roles.empty() ? source.roles.front().text
                                                 : "") +
         ": this does not fit the rest of the RTL:\n";
}

}  // namespace

void check_verilator(const ProcessResult& run, const SourceList& sources) {
  std::vector<Diagnostic> diagnostics = parse(run.err, sources);
  // A misspelled port is both a pin that is not found and one left open; the second has its line.
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.mentions("missing pin")) refuse_port_mismatch(diagnostic, sources);
  }
  for (const Diagnostic& diagnostic : diagnostics) refuse_port_mismatch(diagnostic, sources);
  if (run.status == 0) return;

  std::erase_if(diagnostics, [](const Diagnostic& one) { return !one.is_error; });
  if (diagnostics.empty())
    throw InputError("verilator failed with status {}\n{}", run.status, run.err);
  if (std::ranges::any_of(diagnostics, &Diagnostic::is_foreign)) {
    throw InputError("{}: this design makes Verilator read a file outside its folder",
                     sources.back()->path.string());
  }
  std::string message = blame(diagnostics.front(), sources);
  for (unsigned i = 0; i < diagnostics.size() && i < kMaxErrorsShown; ++i) {
    if (i != 0) message += '\n';
    message += with_paths(diagnostics[i].text, sources);
  }
  throw InputError("{}", message);
}

shim::Place circular_logic(const ProcessResult& run, const SourceList& sources) {
  shim::Place place;
  for (const Diagnostic& diagnostic : parse(run.err, sources)) {
    if (diagnostic.source == nullptr || !diagnostic.mentions("ircular")) continue;
    place = {unsigned(std::ranges::find(sources, diagnostic.source) - sources.begin()),
             diagnostic.line};
    if (diagnostic.source->is_users) break;
  }
  return place;
}

std::vector<Warning> warnings_in(const std::string& output, const SourceList& sources) {
  std::vector<Warning> warnings;
  for (const Diagnostic& diagnostic : parse(output, sources)) {
    if (diagnostic.source == nullptr) continue;
    const std::size_t place_end = diagnostic.text.find(": ") + 2;
    const std::string key = diagnostic.text.substr(0, place_end) + diagnostic.kind + ": ";
    warnings.push_back({diagnostic.source, with_paths(key, sources),
                        with_paths(key + diagnostic.text.substr(place_end), sources)});
  }
  return warnings;
}

}  // namespace warpglass::units
