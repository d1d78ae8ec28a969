#include "tools/signoff/probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace warpglass::signoff {
namespace {

// The names of parameters start with a capital.
bool reads_a_signal(const Tokens& tokens, std::size_t first, std::size_t end) {
  for (std::size_t at = first; at < end; ++at) {
    if (std::islower(tokens[at].front()) != 0 && tokens[at + 1] != "::") return true;
  }
  return false;
}

}  // namespace

Probes::Probes(const units::SourceList& sources, std::map<std::string, std::string>& files) {
  std::map<const units::Source*, Insertions> insertions;
  for (const WorkingCode& code : find_working_code(sources)) insertions[code.source] = probe(code);

  const units::Source* const package =
      *std::ranges::find_if(sources, [](auto* each) { return each->declares("isa_pkg"); });
  const std::size_t end = place_in(*package, "isa_pkg", "endpackage");
  insertions[package][end] += functions_;
  package_file_ = package->path.filename();
  first_line_ = 2 + std::ranges::count(std::string_view(package->text).substr(0, end), '\n');
  for (const auto& [source, added] : insertions) {
    files[source->name] = with_insertions(source->text, added);
  }
}

Insertions Probes::probe(const WorkingCode& code) {
  const Tokens& tokens = code.tokens;
  Insertions added;
  const auto probe_choice = [&](std::size_t first, std::size_t query) {
    if (!reads_a_signal(tokens, first, query)) return;
    added[tokens.begin_of(first)] += fmt::format(" {}(|(", add_function(code, query));
    added[tokens.end_of(query - 1)] += "))";
  };
  for (const Expression& each : code.expressions) {
    for (const std::size_t at : each.working) {
      if (tokens[at] == "?") probe_choice(each.start_before(tokens, at, {"?", ":", ","}), at);
    }
    if (tokens[each.end] == "?") probe_choice(each.first, each.end);
  }

  const std::string file = code.source->path.filename();
  for (const unsigned line : code.constant_lines) hidden_.emplace(file, line);
  for (const units::Token& token : code.source->tokens) {
    if (token.text == "return") hidden_.emplace(file, token.line);
  }
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "return" || code.constant_lines.contains(tokens.line_of(at))) continue;
    added[tokens.begin_of(at)] += fmt::format(" begin void'({}(1'b1)); ", add_function(code, at));
    added[tokens.end_of(std::min(tokens.find(at, {";"}), tokens.size() - 1))] += " end ";
  }
  return added;
}

std::string Probes::add_function(const WorkingCode& code, std::size_t at) {
  const std::string name = fmt::format("probe_{}", points_.size());
  functions_ += fmt::format(
      "\nfunction automatic logic {0}(logic c); if (c) {0} = 1; else {0} = 0; endfunction ", name);
  points_.push_back({code.source->path.filename(), code.tokens.line_of(at), unsigned(at), false,
                     std::string(code.tokens[at])});
  return "isa_pkg::" + name;
}

Hits Probes::moved_home(const Hits& counted) const {
  Hits hits;
  std::vector<std::uint64_t> trues(points_.size()), falses(points_.size());
  for (const auto& [point, count] : counted) {
    const unsigned number = point.line - first_line_;
    if (point.file != package_file_ || number >= points_.size()) {
      hits[point] = count;
    } else if (point.what == "if" || point.what == "else") {
      (point.what == "if" ? trues : falses)[number] += count;
    }
  }
  for (std::size_t i = 0; i < points_.size(); ++i) {
    CodePoint point = points_[i];
    if (point.what == "return") {
      hits[point] = trues[i];
    } else if (trues[i] + falses[i] != 0) {  // or it is not built, or its block is reported
      point.what = "the first choice of a ?:";
      hits[point] = trues[i];
      point.what = "the second choice of a ?:";
      hits[point] = falses[i];
    }
  }
  return hits;
}

}  // namespace warpglass::signoff
