#include "tools/cli/cc.h"

#include <functional>
#include <set>

#include "base/support/errors.h"
#include "base/support/output_file.h"
#include "base/support/outputs.h"
#include "base/support/text.h"
#include "tools/cli/cc_job.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

std::string escaped_for_make(const std::string& file) {
  std::string text;
  for (const char c : file) {
    if (c == ' ' || c == '#' || c == '$') text += c == '$' ? '$' : '\\';
    text += c;
  }
  return text;
}

std::string make_rule(const CcJob& job, const fs::path& product, const Strings& read) {
  std::string rule = (job.rule_target.empty() ? escaped_for_make(product) : job.rule_target) + ":",
              phony;
  std::set<std::string> seen;
  for (const std::string& file : read) {
    if (!seen.insert(file).second) continue;
    rule += " \\\n  " + escaped_for_make(file);
    if (job.phony_headers && seen.size() > 1) phony += escaped_for_make(file) + ":\n";
  }
  return rule + "\n" + phony;
}

// `cc -o main.cu util.cu` has left out the name of its output.
fs::path claimed(const fs::path& file, const char* option, bool may_be_source = false) {
  fs::path output = file.empty() || file == "-" ? "/dev/stdout" : file;
  claim_output(output, option);
  const fs::path type = output.extension();
  if (!may_be_source && (is_source(output) || type == ".h" || type == ".cuh" || type == ".hpp") &&
      fs::exists(output)) {
    throw InputError("{} {}: this would overwrite a source; choose another name", option,
                     output.string());
  }
  return output;
}

// One output, and the rule for it if one is wanted.
void produce(const CcJob& job, const fs::path& usual_name,
             const std::function<void(Toolchain&, const fs::path&)>& make) {
  const fs::path output =
      claimed(job.output.empty() ? job.output_dir / usual_name : fs::path(job.output), "-o");
  fs::path rule_file = job.rule_file;
  if (job.writes_rule) {
    rule_file =
        claimed(rule_file.empty() ? fs::path(output).replace_extension(".d") : rule_file, "-MF");
  }
  Toolchain toolchain(job.flags);
  Draft draft(output);
  make(toolchain, draft.path());
  if (job.writes_rule) write_file(rule_file, make_rule(job, output, toolchain.dependencies()));
  draft.commit();
}

void compile_each(const CcJob& job) {
  const bool is_ptx = job.product == CcJob::Product::kPtx;
  if (job.inputs.size() > 1 && !job.output.empty()) {
    throw InputError("cc: with -c or -ptx, -o can name the output of only one file");
  }
  for (const fs::path input : job.inputs) {
    produce(job, input.filename().replace_extension(is_ptx ? ".ptx" : ".o"),
            [&](Toolchain& toolchain, const fs::path& output) {
              is_ptx ? write_file(output, toolchain.ptx(input)) : toolchain.object(input, output);
            });
  }
}

// The text of -E or the rules of -M, for all the inputs together.
void preprocess_each(const CcJob& job) {
  const bool is_rule = job.product == CcJob::Product::kRule;
  const fs::path output = is_rule && !job.rule_file.empty() ? claimed(job.rule_file, "-MF")
                                                            : claimed(job.output, "-o", !is_rule);
  std::string text;
  for (const fs::path input : job.inputs) {
    Toolchain toolchain(job.flags);
    const std::string preprocessed = toolchain.preprocessed(input);
    const fs::path object = job.output_dir / input.filename().replace_extension(".o");
    text += is_rule ? make_rule(job, object, toolchain.dependencies()) : preprocessed;
  }
  write_file(output, text);
}

// The lines of `nvcc -v` from which CMake learns where the toolkit is, and its default
// architecture.
void describe_toolkit(const Flags& flags) {
  const std::string top = install_dir() / "cuda";
  fmt::print(stderr,
             "#$ TOP={0}\n#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice\n#$ INCLUDES={1}\n"
             "#$ LIBRARIES={2}\n#$ DEVICE_CODE=-arch compute_{3}\n",
             top, shell_command({"-I" + top + "/include"}),
             shell_command({Toolchain::library_option()}), flags.ptxas.architecture);
}

}  // namespace

int cc(const CcRequest& request) {
  using enum CcJob::Product;
  const CcJob job = parse_cc_job(request.words);
  if (job.product == kHelp || job.product == kVersion) {
    // Build systems know the compiler by these words.
    const char* const version =
        "warpglass cc, in place of\nnvcc: NVIDIA (R) Cuda compiler driver\n"
        "Cuda compilation tools, release 13.0, V13.0.0\n";
    fmt::print("{}", job.product == kHelp ? cc_help() : version);
    return 0;
  }
  if (job.flags.verbose) describe_toolkit(job.flags);
  if (job.inputs.empty() && (job.libraries.empty() || job.product < kDeviceLink)) {
    throw InputError("cc: there are no input files");
  }
  if (job.product == kArchive && !job.libraries.empty()) {
    throw InputError("{}: -lib takes sources and objects; link both libraries instead",
                     job.libraries.front());
  }
  for (const std::string& input : job.inputs) note_input(input);
  for (const std::string& library : job.libraries) note_input(library);
  const auto of_all = [&](auto step) {
    return [&job, step](Toolchain& toolchain, const fs::path& output) {
      (toolchain.*step)(job.inputs, output);
    };
  };
  switch (job.product) {
    case kExecutable: produce(job, "a.out", of_all(&Toolchain::executable)); break;
    case kArchive: produce(job, "a.a", of_all(&Toolchain::archive)); break;
    // The runtime links device code when it loads it.
    case kDeviceLink: produce(job, "a_dlink.o", &Toolchain::empty_object); break;
    case kRule:
    case kPreprocessed: preprocess_each(job); break;
    default: compile_each(job);
  }
  return 0;
}

}  // namespace warpglass::cli
