#include "tools/synthesis/circuit_text.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "tb/loader/guard.h"

namespace warpglass::synthesis {
namespace {

// Each word of a list has a space on either side.
bool is_in(std::string_view list, std::string_view word) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

constexpr std::string_view kAssertions = " assert assume cover restrict ";
constexpr std::string_view kCases = " case casez casex ";
constexpr std::string_view kNothing = " begin end ";

bool only_simulates(std::string_view task) {
  return task.starts_with("$display") || task.starts_with("$write") ||
         task.starts_with("$strobe") || task.starts_with("$monitor") ||
         task.starts_with("$swrite") || task == "$sformat" ||
         is_in(" $info $warning $error $fatal $stop $finish $fflush $timeformat $printtimescale ",
               task);
}

class Editor {
 public:
  Editor(std::string_view text, const units::SourceList& sources)
      : text_(text), all_(units::expand(text, sources)) {
    for (const units::Token& token : all_.tokens) words_.emplace_back(token.text);
  }

  // What slang lacks, in words that it has. A circuit has no time, no plusargs and no unknown bit,
  // and a list of ports does not end in a comma.
  void respell() {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const std::string_view name = word(at);
      if (name == "," && word(at + 1) == ")" && word(at - 1) == ")") words_[at].clear();
      if (!name.starts_with('$')) continue;
      const std::size_t end = after_brackets(at + 1);
      if (name == "$onehot" || name == "$onehot0") {
        words_[at] = "($countones";
        words_[end - 1] += name == "$onehot" ? " == 1)" : " <= 1)";
      } else if (is_in(" $time $stime $realtime $isunknown $test$plusargs $value$plusargs ",
                       name)) {
        erase(at, end);
        words_[at] = "1'b0";
      }
    }
  }

  // A name that is not simply in quotes may be that of any table which the text names somewhere.
  void rename_tables(const std::function<std::string(const std::string&)>& table) {
    for (std::size_t at = 0; at + 3 < words_.size(); ++at) {
      if (!word(at).starts_with("$readmem")) continue;
      std::string name, choice;
      std::size_t end = at + 2;
      for (; end < words_.size() && word(end) != ","; ++end) name += word(end);
      const bool is_quoted = end == at + 3 && name.starts_with('"');
      for (std::size_t other = 0; other < words_.size(); ++other) {
        const std::string file(unquoted(all_.tokens[other]));
        if (is_quoted ? other != at + 2 : file.empty()) continue;
        try {
          choice += fmt::format("({}) == {} ? \"{}\" : ", name, word(other), table(file));
        } catch (const InputError& error) {
          if (is_quoted) throw InputError("{} {}", all_.place(at), error.what());
        }
      }
      erase(at + 2, end);
      words_[at + 2] = choice + "\"a table whose whole name is in quotes somewhere\"";
    }
  }

  void drop_statements(bool proof) {
    std::set<std::string_view> strings;  // the variables, which hold text for messages
    for (std::size_t at = 0; at < words_.size();) {
      if (word(at) == "string" && word(at + 2) == ";") strings.insert(word(at + 1));
      if (word(at) == "endmodule") strings.clear();
      const std::size_t target = word(at) == "assign" ? at + 1 : at;
      const bool sets_text = strings.contains(word(target)) && is_in(" = < ", word(target + 1));
      if (word(at) == "`verilator_config") {
        const std::size_t first = at;
        while (at < words_.size() && all_.files[at] == all_.files[first] && word(at) != "`verilog")
          ++at;
        erase(first, at);
      } else if (word(at) == "`verilog") {
        words_[at++].clear();
      } else if (const std::size_t end = after_declaration(at); end != at && !is_formal(at)) {
        erase(at, end);
        at = end;
      } else if (is_in(kAssertions, word(at)) && !(proof && is_proved(at))) {
        at = drop(at, after_assertion(at));
      } else if (is_in(" assume restrict ", word(at)) && !is_formal(at)) {
        words_[at] = "assert";  // or the RTL could rule out the very inputs that it gets wrong
        kept_.push_back(at++);
      } else if (only_simulates(word(at)) || sets_text ||
                 (word(at) == "final" && !is_in(kAssertions, last()))) {
        at = drop(at, after_statement(word(at) == "final" ? at + 1 : at));
      } else {
        kept_.push_back(at++);
      }
    }
  }

  // slang allows a block with an asynchronous reset only one `if`, so each gets a block of its own.
  void split_reset_blocks() {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (!is_in(" always always_ff ", word(at)) || word(at + 1) != "@") continue;
      const std::size_t body = after_brackets(at + 2);
      std::string header;
      int edges = 0;
      for (std::size_t in = at; in < body; ++in) {
        header += words_[in] + ' ';
        edges += is_in(" posedge negedge ", word(in)) ? 1 : 0;
      }
      if (edges < 2 || word(body) != "begin" || word(body + 1) != "if") continue;
      for (std::size_t next = after_statement(body + 1);
           next < words_.size() && word(next) != "end"; next = after_statement(next)) {
        if (words_[next] == "if") words_[next] = "end " + header + "begin if";
      }
    }
  }

  std::string text() const {
    std::string text;
    const char* done = text_.data();
    for (std::size_t at = 0; at < words_.size(); ++at) {
      text.append(done, word(at).data()).append(words_[at]);
      done = word(at).data() + word(at).size();
    }
    return text.append(done, text_.data() + text_.size());
  }

 private:
  std::string_view word(std::size_t at) const {
    return at < words_.size() ? all_.tokens[at].text : ";";
  }

  // Of the words that have been kept so far, counting back.
  std::string_view last(std::size_t back = 0) const {
    if (back >= kept_.size()) return ";";
    const std::size_t at = kept_[kept_.size() - 1 - back];
    return words_[at] == kNothing ? kNothing : word(at);
  }

  static int nesting(std::string_view word) {
    if (word == "(" || word == "begin" || is_in(kCases, word)) return 1;
    return word == ")" || word == "end" || word == "endcase" ? -1 : 0;
  }

  std::size_t after_brackets(std::size_t at) const {
    if (word(at) != "(") return at;
    int depth = 1;
    while (++at < words_.size() && depth != 0) depth += nesting(word(at));
    return at;
  }

  std::size_t after_statement(std::size_t at) const {
    if (word(at) == "if") {
      at = after_statement(after_brackets(at + 1));
      return word(at) == "else" ? after_statement(at + 1) : at;
    }
    for (int depth = 0; at < words_.size(); ++at) {
      depth += nesting(word(at));
      if (depth > 0 || !is_in(" ; end endcase ", word(at))) continue;
      return word(at) == "end" && word(at + 1) == ":" ? at + 3 : at + 1;
    }
    return at;
  }

  std::size_t after_assertion(std::size_t at) const {
    while (at < words_.size() && word(at) != "(") ++at;
    at = after_brackets(at);
    if (word(at) == ";") return at + 1;
    if (word(at) != "else") at = after_statement(at);
    return word(at) == "else" ? after_statement(at + 1) : at;
  }

  // Past a declaration that only assertions use; `at` itself if none starts there.
  std::size_t after_declaration(std::size_t at) const {
    const bool is_default = word(at) == "default";
    if (is_default &&
        (word(at + 1) == "disable" || (word(at + 1) == "clocking" && word(at + 3) == ";"))) {
      return after_statement(at);
    }
    const std::string_view kind = word(is_default ? at + 1 : at);
    if (!is_in(" property sequence clocking ", kind) || is_in(kAssertions, last())) return at;
    const std::string closing = "end" + std::string(kind);
    for (std::size_t end = at; end < words_.size() && word(end) != "endmodule"; ++end) {
      if (word(end) == closing) return word(end + 1) == ":" ? end + 3 : end + 1;
    }
    return at;
  }

  bool is_formal(std::size_t at) const {
    return all_.files[at]->path.parent_path() == weakly_canonical(share_dir() / "formal");
  }

  bool is_proved(std::size_t at) const {
    return !is_in(" property sequence ", word(at + 1)) || is_formal(at);
  }

  // How far back the innermost bracket, block or case opens, as seen from `back` words ago.
  std::size_t opening(std::size_t back) const {
    for (int depth = 0; back < kept_.size() && (depth += nesting(last(back))) <= 0;) ++back;
    return back;
  }

  void erase(std::size_t first, std::size_t end) {
    for (; first < std::min(end, words_.size()); ++first) words_[first].clear();
  }

  void take_back(std::size_t count) {
    for (; count != 0 && !kept_.empty(); --count) {
      words_[kept_.back()].clear();
      kept_.pop_back();
    }
  }

  // With it go its label and whatever held nothing else, since slang allows a block with an
  // asynchronous reset only one statement. Returns where the text goes on.
  std::size_t drop(std::size_t first, std::size_t end) {
    for (;;) {
      const bool else_follows = word(end) == "else";
      const bool has_label = last() == ":" && !is_in(kCases, last(opening(0)));
      if (has_label || (last() == "else" && last(1) == kNothing && !else_follows)) {
        take_back(2);
      } else if (last() == ")" && last(opening(1) + 1) == "if" && !else_follows) {
        take_back(opening(1) + 2);
        if (is_in(" unique unique0 priority ", last())) take_back(1);
      } else if (last() == ")" && is_in(" for foreach repeat while ", last(opening(1) + 1))) {
        take_back(opening(1) + 2);
      } else if (last() == "begin" && word(end) == "end" && word(end + 1) != ":") {
        take_back(1);
        ++end;
      } else {
        break;
      }
    }
    erase(first, end);
    if (is_in(" ) : * else default initial always_comb ", last()) || is_in(" @ # ", last(1))) {
      words_[first] = kNothing;
      kept_.push_back(first);
    }
    return end;
  }

  std::string_view text_;
  units::Expansion all_;
  std::vector<std::string> words_;  // what stands in the place of each token
  std::vector<std::size_t> kept_;
};

}  // namespace

std::string circuit_text(std::string_view expansion, const units::SourceList& sources, bool proof,
                         const std::function<std::string(const std::string&)>& table) {
  Editor editor(expansion, sources);
  editor.respell();
  editor.rename_tables(table);
  editor.drop_statements(proof);
  editor.split_reset_blocks();
  return editor.text();
}

}  // namespace warpglass::synthesis
