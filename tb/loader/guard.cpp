#include "tb/loader/guard.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::units {
namespace {

constexpr const char* kRule = "RTL may not run programs or C++, or use files outside its folder";

// Each has a space on either side. The shim bounds what they print, and what $readmem may read.
constexpr std::string_view kAllowedTasks =
    // Types and bits
    " $ $root $unit $bits $clog2 $signed $unsigned $cast $typename $isunbounded $size $left $right"
    " $low $high $increment $dimensions $unpacked_dimensions $countones $countbits $onehot $onehot0"
    " $isunknown"
    // Real numbers, as for a table of constants
    " $rtoi $itor $realtobits $bitstoreal $shortrealtobits $bitstoshortreal $ln $log10 $exp $sqrt"
    " $pow $floor $ceil $sin $cos $tan $asin $acos $atan $atan2 $hypot $sinh $cosh $tanh $asinh"
    " $acosh $atanh"
    // Text
    " $display $displayb $displayh $displayo $write $writeb $writeh $writeo $strobe $strobeb"
    " $strobeh $strobeo $monitor $monitorb $monitorh $monitoro $monitoron $monitoroff $fflush"
    " $sformat $sformatf $psprintf $swrite $swriteb $swriteh $swriteo $sscanf"
    // Assertions
    " $info $warning $error $fatal $stop $finish $past $stable $changed $rose $fell $sampled"
    " $anyconst $anyseq $initstate"
    // Time, and the checks of a specify block
    " $time $stime $realtime $timeformat $printtimescale $setup $hold $setuphold $recovery $removal"
    " $recrem $skew $period $width"
    // Others
    " $random $urandom $urandom_range $test$plusargs $value$plusargs $readmemb $readmemh ";

// What stands in Verilator's C++ for each thing that is not allowed.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kForbiddenCode = {{
    {"__Vdpiim", "DPI"},
    {"__Vdpiex", "DPI"},
    {"// $c ", "$c"},
    {"from `systemc", "`systemc"},
    {"VL_SYSTEM_", "$system"},
    {"VL_FOPEN_", "$fopen"},
    {"VL_FCLOSE_", "$fclose"},
    {"VL_FWRITEF", "$fwrite"},
    {"VL_FGETS_", "$fgets"},
    {"VL_FREAD_", "$fread"},
    {"VL_FSCANF_", "$fscanf"},
    {"VL_FSEEK_", "$fseek"},
    {"VL_CVT_I_FP", "a file descriptor"},
    {"VL_WRITEMEM_", "$writemem"},
    {"->dumpfile(", "$dumpfile"},
    {"_traceDumpOpen(", "$dumpvars"},
    {"->assertOnClear(", "$assertoff"},
}};

// Verilator looks for a module that it lacks in a file of that name.
bool could_name_a_path(std::string_view name) {
  return name.find('/') != std::string_view::npos &&
         (name.find_first_of("/~$") == 1 || name.find("../") != std::string_view::npos);
}

// What to call the word if it is not allowed, or else nothing.
std::string_view offence(std::string_view word, std::string_view next) {
  const bool is_allowed =
      word[0] == '$'    ? kAllowedTasks.find(fmt::format(" {} ", word)) != std::string_view::npos
      : word[0] == '\\' ? !could_name_a_path(word)
                        : !word.starts_with("`systemc_");
  if (!is_allowed) return word;
  const bool is_dpi = (word == "import" || word == "export") && (next[0] == '"' || next == "(");
  return is_dpi ? "DPI" : "";
}

// Verilator would take the first, and only warn.
void refuse_second_declarations(const Expansion& expansion) {
  std::map<std::string_view, std::size_t> firsts;
  std::size_t at = 0;
  for (const Token& name : declarations(expansion.tokens)) {
    while (expansion.tokens[at].text.data() != name.text.data()) ++at;
    const std::size_t first = firsts.emplace(name.text, at).first->second;
    if (expansion.files[first] == expansion.files[at]) continue;
    throw InputError("{} {} is declared here and at {} keep one of the two", expansion.place(at),
                     name.text, expansion.place(first));
  }
}

}  // namespace

std::string Expansion::place(std::size_t at) const {
  return fmt::format("{}:{}:", files[at]->path.string(), tokens[at].line);
}

Expansion expand(std::string_view text, const SourceList& sources) {
  const std::vector<Token> tokens = tokenize(text, true);
  Expansion expansion;
  const Source* file = sources.front();
  long line_offset = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto [word, line] = tokens[i];
    if (word != "`line" || i + 3 >= tokens.size()) {
      expansion.tokens.push_back({word, unsigned(line + line_offset)});
      expansion.files.push_back(file);
      continue;
    }
    // `line NUMBER "FILE" LEVEL gives the place of the next line.
    const auto named = std::ranges::find(sources, unquoted(tokens[i + 2]), &Source::name);
    if (named == sources.end()) {
      throw InputError("{}:{}: an `include of {} is not allowed: {}", file->path.string(),
                       line + line_offset, tokens[i + 2].text, kRule);
    }
    line_offset = std::atol(std::string(tokens[i + 1].text).c_str()) - line - 1;
    file = *named;
    i += 3;
  }
  return expansion;
}

void guard_preprocessed(std::string_view text, const SourceList& sources) {
  const Expansion expansion = expand(text, sources);
  const std::vector<Token>& tokens = expansion.tokens;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view what =
        offence(tokens[at].text, at + 1 < tokens.size() ? tokens[at + 1].text : ";");
    if (what.empty()) continue;
    throw InputError("{} {} is not allowed: {}", expansion.place(at), what, kRule);
  }
  refuse_second_declarations(expansion);
}

void guard_files_read(std::string_view rule, const SourceList& sources) {
  std::string files(rule.substr(rule.find(" : ") + 2));
  for (const Source* source : sources) {  // a header's name may hold spaces
    const std::string name = ' ' + source->name + ' ';
    for (std::size_t at = 0; (at = files.find(name)) != std::string::npos;) {
      files.replace(at, name.size(), " ");
    }
  }
  std::istringstream others(files);
  for (std::string file; others >> file;) {
    const std::string name = std::filesystem::path(file).filename();
    if (file == "verilator.vlt") continue;
    if (name.starts_with("verilator_bin") || name.starts_with("verilated_std")) continue;
    throw InputError("{}: this design makes Verilator read {}: {}", sources.back()->path.string(),
                     file, kRule);
  }
}

void guard_generated(std::string_view code, const SourceList& sources) {
  for (const auto& [mark, what] : kForbiddenCode) {
    if (code.find(mark) == std::string_view::npos) continue;
    const auto users = std::ranges::find_if(sources, &Source::is_users);
    throw InputError("{}: this design uses {}, which is not allowed: {}",
                     (users != sources.end() ? *users : sources.back())->path.string(), what,
                     kRule);
  }
}

}  // namespace warpglass::units
