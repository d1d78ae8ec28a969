#include "tools/synthesis/misreadings.h"

#include <cctype>
#include <string_view>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::synthesis {

void refuse_misreadings(const units::Source& source) {
  const std::vector<units::Token> tokens = units::tokenize(source.text, true);
  const auto word = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : " "; };
  const auto is_name = [&](std::size_t at) {
    return std::isalnum(static_cast<unsigned char>(word(at)[0])) != 0 || word(at)[0] == '_';
  };
  const auto is_one_of = [&](std::size_t at, std::string_view marks) {
    return marks.find(word(at)[0]) != std::string_view::npos;
  };
  const auto refuse = [&](std::size_t at, const char* advice) {
    throw InputError("{}:{}: Yosys would misread {}", source.path.string(), tokens[at].line,
                     advice);
  };

  std::vector<bool> calls;  // for each open bracket, whether it holds a function's arguments
  bool in_parameter = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (word(at) == "localparam" || word(at) == "parameter") in_parameter = true;
    if (word(at) == ";") in_parameter = false;
    if (is_one_of(at, "([{"))
      calls.push_back(word(at) == "(" && is_name(at - 1) && word(at - 2) != ".");
    if (is_one_of(at, ")]}") && !calls.empty()) calls.pop_back();
    if (word(at) != "'") continue;

    const bool is_whole_fill = word(at + 1) == "1" && is_one_of(at + 2, ",;)");
    const bool is_argument = !calls.empty() && calls.back() && is_one_of(at - 1, "(,");
    const bool is_value = in_parameter && word(at - 1) == "=" && word(at - 2) != "=";
    if (is_whole_fill && (is_argument || is_value)) refuse(at, "this '1 as a single bit; write -1");

    const bool is_negated_cast = word(at + 1) == "(" && word(at - 2) == "-" &&
                                 std::isdigit(static_cast<unsigned char>(word(at - 1)[0])) != 0;
    if (is_negated_cast && !is_name(at - 3) && !is_one_of(at - 3, ")]}")) {
      refuse(at, "-N'(x), and drop its sign; write -(N'(x))");
    }
  }
}

}  // namespace warpglass::synthesis
