#include "sw/report/compare.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <variant>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "sw/report/run_report.h"

namespace warpglass::report {
namespace {

constexpr std::size_t kMaxStatisticsBytes = 256 << 20, kMaxNesting = 64;

using Value = std::variant<std::monostate, std::uint64_t, double, std::string>;

// Labelled values, in order.
struct Section {
  std::string title;
  std::vector<std::pair<std::string, Value>> rows;
};

// A name must not steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return text;
}

// A value of the file, which says where it is if it is not what it should be.
class Node {
 public:
  Node(const nlohmann::json& json, std::string file, std::string pointer = "")
      : json_(json), file_(std::move(file)), pointer_(std::move(pointer)) {}

  bool has(const std::string& key) const { return json_.contains(key) && !json_[key].is_null(); }
  Node operator[](const std::string& key) const {
    require(json_.is_object(), "an object");
    if (!has(key)) {
      throw InputError("{}: these are not statistics from --stats: {}/{} is missing", file_,
                       pointer_, key);
    }
    return {json_[key], file_, pointer_ + "/" + printable(key)};
  }
  Node item(std::size_t index) const {
    return {json_[index], file_, fmt::format("{}/{}", pointer_, index)};
  }
  std::size_t items() const { return require(json_.is_array(), "a list").size(); }
  std::vector<std::string> keys() const {
    std::vector<std::string> result;
    for (const auto& entry : require(json_.is_object(), "an object").items()) {
      result.push_back(entry.key());
    }
    return result;
  }
  std::uint64_t count() const { return require(json_.is_number_unsigned(), "a count"); }
  double number() const { return require(json_.is_number(), "a number"); }
  std::string text() const { return printable(require(json_.is_string(), "text")); }

 private:
  const nlohmann::json& require(bool holds, const char* expected) const {
    if (holds) return json_;
    throw InputError("{}: these are not statistics from --stats: {} is not {}", file_,
                     pointer_.empty() ? "the file" : pointer_, expected);
  }

  const nlohmann::json& json_;
  std::string file_, pointer_;
};

void check_nesting(const std::string& text, const std::string& file) {
  std::size_t depth = 0, line = 1;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    line += text[i] == '\n' ? 1 : 0;
    in_string = in_string != (text[i] == '"');
    if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
    } else if ((text[i] == ']' || text[i] == '}') && depth != 0) {
      --depth;
    } else if ((text[i] == '[' || text[i] == '{') && ++depth > kMaxNesting) {
      throw InputError("{}:{}: the JSON is nested over the limit of {} deep", file, line,
                       kMaxNesting);
    }
  }
}

nlohmann::json parse_statistics(const std::filesystem::path& file) {
  const std::string text = read_text(file, kMaxStatisticsBytes);
  check_nesting(text, file);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw InputError("{}: this is not JSON: {:.200}", file.string(),
                     printable(std::string(what.substr(what.find(' ') + 1))));
  }
}

Value quotient(double part, double whole) { return whole == 0 ? Value() : Value(part / whole); }

struct Totals {
  std::uint64_t launches = 0, cycles = 0, warp_instructions = 0, thread_instructions = 0;
  std::uint64_t fast_forwarded = 0;  // warp instructions, which took no cycles

  void add(const Node& activity) {
    cycles += activity["cycles"].count();
    warp_instructions += activity["warp_instructions"].count();
    if (activity.has("thread_instructions")) {
      thread_instructions += activity["thread_instructions"].count();
    }
  }
  void list(Section& section) const {
    section.rows.insert(
        section.rows.end(),
        {{"launches", launches},
         {"cycles", cycles},
         {"warp instructions", warp_instructions},
         {"warp instructions a cycle",
          quotient(double(warp_instructions) - double(fast_forwarded), double(cycles))},
         {"active lanes", quotient(double(thread_instructions), double(warp_instructions))}});
  }
};

void list_profile(const Node& kernel, Section& section) {
  auto& rows = section.rows;
  const auto each = [&kernel](const char* part, const char* whole) {
    return quotient(kernel[part].number(), kernel[whole].number());
  };
  rows.insert(rows.end(), {{"cycles with warps running", kernel["running_cycles"].count()},
                           {"limited by", kernel["limiter"].text()},
                           {"limited, while running, by", kernel["running_limiter"].text()},
                           {"registers a thread", kernel["registers"].count()},
                           {"warps an SM", kernel["occupancy"]["achieved_warps"].number()},
                           {"divergent branches", kernel["divergent_branches"].count()},
                           {"bank conflicts", kernel["bank_conflicts"].count()},
                           {"passes a shared access", each("shared_passes", "shared_accesses")},
                           {"sectors a global access", each("global_sectors", "global_accesses")},
                           {"DRAM bytes", kernel["roofline"]["dram_bytes"].count()}});
  for (const std::string& part : kernel["utilisation"].keys()) {
    rows.emplace_back("% busy: " + printable(part), 100 * kernel["utilisation"][part].number());
  }
  for (const std::string& stall : kernel["stalls"].keys()) {
    rows.emplace_back(
        "stall an instruction: " + printable(stall),
        quotient(kernel["stalls"][stall].number(), kernel["warp_instructions"].number()));
  }
}

struct Compared {
  explicit Compared(const std::filesystem::path& file);

  Section run, counters;
  std::vector<Section> kernels;  // in order of first launch
  std::uint64_t cycles = 0;
  std::string caveat;  // why those are not the cycles of a whole run that went well
  bool could_have_profile = false;
};

Compared::Compared(const std::filesystem::path& file) {
  const nlohmann::json json = parse_statistics(file);
  const Node root(json, file);
  if (const std::uint64_t format = root["format"].count(); format != 1) {
    throw InputError("{}: this release reads format 1, and the file has format {}", file.string(),
                     format);
  }
  for (const char* key : {"gpu", "engine", "outcome"}) run.rows.emplace_back(key, root[key].text());
  if (root.has("program_status")) {
    const std::uint64_t status = root["program_status"].count();
    run.rows.emplace_back("the program's status", std::to_string(status));
    if (status != 0) caveat = fmt::format("its program failed, with status {}", status);
  }
  if (const std::string outcome = root["outcome"].text(); outcome != "ok") {
    caveat = fmt::format("it stopped early ({})", outcome);
  }

  std::map<std::string, std::pair<std::size_t, Totals>> by_name;
  Totals whole;
  const auto entry_of = [&](const Node& kernel) -> auto& {
    const auto [entry, is_new] =
        by_name.try_emplace(kernel["name"].text(), kernels.size(), Totals());
    if (is_new) kernels.push_back({entry->first});
    return entry->second;
  };
  for (std::size_t i = 0; i < root["kernels"].items(); ++i) {
    const Node launch = root["kernels"].item(i);
    const std::uint64_t launches = launch.has("launches") ? launch["launches"].count() : 1;
    Totals& totals = entry_of(launch).second;
    totals.add(launch);
    totals.launches += launches;
    whole.launches += launches;
    if (!launch.has("fast_forwarded")) continue;
    totals.fast_forwarded += launch["warp_instructions"].count();
    whole.fast_forwarded += launch["warp_instructions"].count();
    if (caveat.empty()) caveat = "some of its launches were fast-forwarded";
  }
  for (const auto& [name, entry] : by_name) entry.second.list(kernels[entry.first]);
  for (std::size_t i = 0; root.has("profile") && i < root["profile"]["kernels"].items(); ++i) {
    const Node kernel = root["profile"]["kernels"].item(i);
    const std::size_t index = entry_of(kernel).first;
    list_profile(kernel, kernels[index]);
  }
  whole.add(root["totals"]);
  whole.list(run);
  cycles = whole.cycles;
  could_have_profile = cycles != 0 && !root.has("profile");
  if (!root.has("counters")) return;
  if (caveat.empty() && root["counters"].has(kRefusedCounter)) {
    caveat = "some of its CUDA calls were refused";
  }
  for (const std::string& name : root["counters"].keys()) {
    counters.rows.emplace_back(printable(name), root["counters"][name].count());
  }
}

std::string shown(const Value& value) {
  if (const auto* count = std::get_if<std::uint64_t>(&value)) return grouped(*count);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.2f}", *number);
  return std::holds_alternative<std::string>(value) ? std::get<std::string>(value) : "-";
}

double size_of(const Value& value) {
  if (const auto* count = std::get_if<std::uint64_t>(&value)) return double(*count);
  return std::holds_alternative<double>(value) ? std::get<double>(value) : 0;
}

std::string change(const Value& a, const Value& b) {
  if (shown(a) == shown(b) || a.index() != b.index() || size_of(a) < 0.005) return "";
  const double times = size_of(b) / size_of(a);
  return times >= 2 ? fmt::format("{:.2f}x", times) : fmt::format("{:+.1f}%", 100 * (times - 1));
}

std::string table_of(const Section& a, const Section& b, bool keeps_equal, bool keeps_empty) {
  const std::map<std::string, Value> left(a.rows.begin(), a.rows.end()),
      right(b.rows.begin(), b.rows.end());
  std::set<std::string> done;
  std::string text;
  for (const Section* section : {&a, &b}) {
    for (const auto& [label, own] : section->rows) {
      const Value first = left.contains(label) ? left.at(label) : Value(),
                  second = right.contains(label) ? right.at(label) : Value();
      const bool is_empty =
          !std::holds_alternative<std::string>(own) && size_of(first) + size_of(second) < 0.005;
      if (!done.insert(label).second || (is_empty && !keeps_empty) ||
          (first == second && !keeps_equal)) {
        continue;
      }
      std::string row = fmt::format("  {:<38} {:>19} {:>19} {:>9}", label, shown(first),
                                    shown(second), change(first, second));
      text += row.erase(row.find_last_not_of(' ') + 1) + '\n';
    }
  }
  return text.empty() ? "  The same in both.\n" : text;
}

// By name; and if each run has just one kernel that the other lacks, those two.
std::string kernel_tables(const Compared& a, const Compared& b, bool all_rows) {
  std::map<std::string, const Section*> unmatched;
  for (const Section& kernel : b.kernels) unmatched[kernel.title] = &kernel;
  std::vector<std::pair<const Section*, const Section*>> pairs;
  for (const Section& kernel : a.kernels) {
    const auto partner = unmatched.extract(kernel.title);
    pairs.emplace_back(&kernel, partner ? partner.mapped() : nullptr);
  }
  const auto partner_of = [](auto& pair) -> auto& { return pair.second; };
  if (unmatched.size() == 1 && std::ranges::count(pairs, nullptr, partner_of) == 1) {
    std::ranges::find(pairs, nullptr, partner_of)->second = unmatched.begin()->second;
  } else {
    for (const auto& [name, kernel] : unmatched) pairs.emplace_back(nullptr, kernel);
  }

  std::string text;
  const Section none;
  for (const auto& [first, second] : pairs) {
    if (first == nullptr || second == nullptr) {
      text += fmt::format("\nOnly in {}: {}\n", first != nullptr ? 'A' : 'B',
                          (first != nullptr ? first : second)->title);
    } else if (first->title == second->title) {
      text += fmt::format("\n{}\n", first->title);
    } else {
      text += fmt::format("\nA: {}\nB: {}\n", first->title, second->title);
    }
    text += table_of(first != nullptr ? *first : none, second != nullptr ? *second : none, true,
                     all_rows);
  }
  return text;
}

std::string caveats(const Compared& a, const Compared& b) {
  std::string text;
  for (const auto& [name, run] : {std::pair('A', &a), {'B', &b}}) {
    if (!run->caveat.empty())
      text += fmt::format("Beware of {}'s figures: {}.\n", name, run->caveat);
  }
  return text;
}

std::string conclusion(std::uint64_t a, std::uint64_t b) {
  if (a == 0 || b == 0) return "";
  if (a == b) return "\nA and B take the same number of cycles.\n";
  return fmt::format("\n{} takes {} fewer cycles: the other takes {:.3g} times as many.\n",
                     a < b ? 'A' : 'B', grouped(std::max(a, b) - std::min(a, b)),
                     double(std::max(a, b)) / double(std::min(a, b)));
}

}  // namespace

std::string compare(const Comparison& request) {
  const auto& [a, b, all_rows] = request;
  const Compared first(a), second(b);
  return fmt::format("A: {}\nB: {}\n\n{:<40} {:>19} {:>19} {:>9}\n{}{}\nCounters\n{}{}{}",
                     printable(a), printable(b), "Run", "A", "B", "change",
                     table_of(first.run, second.run, true, true),
                     kernel_tables(first, second, all_rows),
                     table_of(first.counters, second.counters, all_rows, all_rows),
                     conclusion(first.cycles, second.cycles) + caveats(first, second),
                     first.could_have_profile || second.could_have_profile
                         ? "Run both with --profile to compare their limits and stalls too.\n"
                         : "");
}

}  // namespace warpglass::report
