#include "tools/cli/cc_options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <regex>

#include "base/support/errors.h"
#include "tools/cli/cc_words.h"

namespace warpglass::cli {
namespace {

using CcAct = decltype(CcOption::act);
using CcProduct = CcJob::Product;
using CcValue = const std::string&;

constexpr unsigned kNewestArchitecture = 70;  // whose instructions the chips have

void extend(Strings& words, const Strings& more) {
  words.insert(words.end(), more.begin(), more.end());
}

unsigned count_in(const std::string& text, const char* option) {
  unsigned count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error != std::errc() || stop != end) {
    throw InputError("cc: {} needs a number, not '{}'", option, text);
  }
  return count;
}

unsigned architecture_named(const std::string& name) {
  static const std::regex numbered(R"((?:sm|compute|lto)_([1-9]\d\d?)[af]?)");
  if (name == "native" || name == "all" || name == "all-major") return kNewestArchitecture;
  std::smatch part;
  if (!std::regex_match(name, part, numbered)) {
    throw InputError("cc: '{}' is no architecture; name one as in -arch=sm_70", name);
  }
  return std::stoul(part[1]);
}

// As in arch=compute_70,code=[sm_70,compute_70]. The code for a real GPU is made from that of
// `arch`.
void add_generated_code(CcChoices& c, CcValue specification) {
  for (const std::string& item : tool_words(specification)) {
    if (!item.starts_with("arch=")) continue;
    c.architectures.insert(architecture_named(item.substr(item.find('=') + 1)));
    return;
  }
  throw InputError("cc: -gencode needs arch=compute_NN,code=sm_NN, not '{}'", specification);
}

// A toolkit's folder is left out: ours is searched anyway, and NVIDIA's headers do not mix with it.
CcAct searches(const char* option) {
  return [option](CcChoices& c, CcValue list) {
    std::error_code absent;
    for (const std::filesystem::path dir : listed_paths(list)) {
      if (!exists(dir / "cuda_runtime_api.h", absent) || !exists(dir / "driver_types.h", absent)) {
        extend(c.job.flags.common, {option, dir});
      }
    }
  };
}

void add_libraries(CcChoices& c, CcValue list) {
  for (const std::string& name : tool_words(list)) {
    c.job.flags.link.push_back(name == "gomp" ? "-fopenmp" : "-l" + name);  // clang has its own
  }
}

void add_error_kinds(CcChoices& c, CcValue list) {
  // The first is always an error here; the others are matters of style that clang does not check.
  static const Strings kUnchanged = {"cross-execution-space-call", "default-stream-launch",
                                     "ext-lambda-captures-this", "missing-launch-bounds"};
  for (const std::string& kind : tool_words(list)) {
    if (kind == "all-warnings") {
      c.fails_on_warnings = true;
    } else if (kind == "reorder" || kind == "deprecated-declarations") {
      c.job.flags.common.push_back("-Werror=" + kind);
    } else if (std::ranges::count(kUnchanged, kind) == 0) {
      throw InputError(
          "cc: -Werror needs all-warnings, reorder, deprecated-declarations, {}, not '{}'",
          fmt::join(kUnchanged, ", "), kind);
    }
  }
}

void add_front_end_options(CcChoices& c, CcValue list) {
  for (const std::string& word : tool_words(list)) {
    if (word.starts_with('-') && !word.starts_with("--diag_") && !word.ends_with("error_number")) {
      throw InputError(
          "cc: -Xcudafe {} is not supported, since clang reads the source; leave it out", word);
    }
  }
  c.suppresses_some = true;
}

// ---- Kinds of row ----

CcOption acts(const char* names, const char* value, CcAct act) {
  return {CcOption::Outcome::kActs, option_words(names, names), value, "", std::move(act)};
}

CcOption harmless(const char* names, const char* value, const char* reason) {
  return {CcOption::Outcome::kHarmless, option_words(names, names), value, reason, {}};
}

CcOption refused(const char* names, const char* advice) {
  return {CcOption::Outcome::kRefused, option_words(names, names), "", advice, {}};
}

CcAct makes(CcProduct product) {
  return [product](CcChoices& c, CcValue) { c.job.product = std::min(c.job.product, product); };
}

CcAct makes_object(bool relocatable) {
  return [relocatable](CcChoices& c, CcValue value) {
    makes(CcProduct::kObject)(c, value);
    c.relocatable_object = relocatable;
  };
}

CcAct without_system_headers(const CcAct& act) {
  return [act](CcChoices& c, CcValue value) {
    act(c, value);
    c.job.flags.lists_system_headers = false;
  };
}

CcAct stores(std::string CcJob::* text) {
  return [text](CcChoices& c, CcValue value) { c.job.*text = value; };
}

template <typename Flag>
CcAct sets(Flag CcChoices::* flag) {
  return [flag](CcChoices& c, CcValue value) { c.*flag = value != "false"; };
}

CcAct passes(Strings Flags::* words, const char* prefix) {
  return [=](CcChoices& c, CcValue value) { (c.job.flags.*words).push_back(prefix + value); };
}

template <typename Cut>
CcAct passes_each(Strings Flags::* words, const char* option, Cut cut) {
  return [=](CcChoices& c, CcValue list) {
    for (const std::string& item : cut(list)) extend(c.job.flags.*words, {option, item});
  };
}

CcAct caches(CacheOperator PtxasOptions::* accesses, std::string CacheOperator::* which) {
  return [=](CcChoices& c, CcValue value) { c.job.flags.ptxas.*accesses.*which = value; };
}

// ---- Settling ----

// nvcc preprocesses device code with the host compiler too, and takes its layout of types. Here the
// pass for the device also gives the warnings.
void add_host_words(Flags& flags, const Strings& words) {
  static const std::regex with_value("-[DUI]|-isystem|-iquote|-idirafter|-include|-imacros");
  static const std::regex of_language(
      "-[DUIi]|-W(?![alp],)|-w$|-std=|-pthread$|-f(no-)?(openmp|(un)?signed-char|short-|pack-"
      "struct|rtti|exceptions|"
      "ms-extensions|char8_t|template-|constexpr-)");
  Strings common, host;
  bool is_value = false;
  for (const std::string& word : words) {
    // clang warns of other things than the compiler that the makefile was written for, and other
    // linkers cannot read its bitcode.
    if (word.starts_with("-Werror") || word == "-pedantic-errors" || word.starts_with("-flto")) {
      continue;
    }
    const bool is_common =
        is_value || std::regex_search(word, of_language, std::regex_constants::match_continuous);
    (is_common ? common : host).push_back(word);
    flags.link.push_back(word);
    is_value = std::regex_match(word, with_value);
  }
  // nvcc's own options come later, and win.
  flags.common.insert(flags.common.begin(), common.begin(), common.end());
  flags.host.insert(flags.host.begin(), host.begin(), host.end());
}

void settle_arithmetic(CcChoices& c) {
  Flags& flags = c.job.flags;
  if (c.fast_math) flags.device.emplace_back("-D__USE_FAST_MATH__");
  if (c.ftz.value_or(c.fast_math)) flags.device.emplace_back(kFlushSubnormals);
  if (!c.prec_div.value_or(!c.fast_math)) {
    // div.approx, or else div.full
    extend(flags.device, {"-mllvm", c.fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});
  }
  if (!c.prec_sqrt.value_or(!c.fast_math))
    flags.device.emplace_back("-DWARPGLASS_APPROXIMATE_SQRT");
  flags.keeps_accesses = c.device_debug && !c.optimises_device;
  if (flags.keeps_accesses) flags.ptxas.optimises = false;
  if (c.fmad == false || flags.keeps_accesses) {
    flags.device.emplace_back("-ffp-contract=off");
    flags.ptxas.fuses = false;
  }
}

// Of several, a Volta would load the newest that it can run. Failing that, the nearest.
void settle_architecture(CcChoices& c) {
  if (!c.architecture.empty()) c.architectures.insert(architecture_named(c.architecture));
  if (c.architectures.empty()) return;
  const auto newer = c.architectures.upper_bound(kNewestArchitecture);
  c.job.flags.ptxas.architecture = newer == c.architectures.begin() ? *newer : *std::prev(newer);
  c.job.flags.architecture_list = fmt::format("{}0", fmt::join(c.architectures, "0,"));
}

}  // namespace

CcJob settled(CcChoices c) {
  Flags& flags = c.job.flags;
  add_host_words(flags, c.host_words);
  settle_arithmetic(c);
  settle_architecture(c);
  flags.ptxas.max_registers = c.max_registers.value_or(flags.ptxas.max_registers);
  flags.relocatable = c.relocatable_object.value_or(c.rdc.value_or(false));
  if (c.rdc == !flags.relocatable) throw InputError("cc: -rdc disagrees with -dc or -dw");
  if (flags.relocatable) flags.common.emplace_back("-D__CUDACC_RDC__");
  if (c.device_debug) flags.common.emplace_back("-D__CUDACC_DEBUG__");
  if (c.per_thread_stream) flags.common.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  // Only what nvcc warns of too, so that what builds there builds here. clang does not know nvcc's
  // numbers for the warnings, so none is an error if any is suppressed.
  if (c.fails_on_warnings && !c.suppresses_some) {
    for (const char* warning :
         {"#warnings", "array-bounds", "deprecated-declarations", "division-by-zero",
          "macro-redefined", "return-type", "shift-count-overflow", "uninitialized",
          "unused-but-set-variable", "unused-variable"}) {
      flags.common.insert(flags.common.begin(), fmt::format("-Werror={}", warning));
    }
    flags.common.emplace_back("-Wno-error=sometimes-uninitialized");
  }
  return std::move(c.job);
}

const std::vector<CcOption>& nvcc_options() {
  using enum CcJob::Product;
  static const CcAct writes_rule = [](CcChoices& c, CcValue) { c.job.writes_rule = true; };
  static const std::vector<CcOption> options = {
      acts("-h --help", "", makes(kHelp)),
      acts("-V --version", "", makes(kVersion)),
      acts("-v --verbose", "", [](CcChoices& c, CcValue) { c.job.flags.verbose = true; }),
      acts("-optf --options-file", "FILE,...", {}),
      acts("-o --output-file", "FILE", stores(&CcJob::output)),
      acts("-odir --output-directory", "DIR", stores(&CcJob::output_dir)),
      acts("-x --x", "c|c++|cu", [](CcChoices& c, CcValue type) { c.job.flags.language = type; }),
      acts("-E --preprocess", "", makes(kPreprocessed)),
      acts("-ptx --ptx", "", makes(kPtx)),
      acts("-c --compile", "", makes(kObject)),
      acts("-dc --device-c", "", makes_object(true)),
      acts("-dw --device-w", "", makes_object(false)),
      acts("-rdc --relocatable-device-code", "true|false", sets(&CcChoices::rdc)),
      acts("-dlink --device-link", "", makes(kDeviceLink)),
      acts("-lib --lib", "", makes(kArchive)),
      acts("-link --link", "", makes(kExecutable)),
      acts("-shared --shared", "", passes(&Flags::link, "-shared")),
      acts("-M --generate-dependencies", "", makes(kRule)),
      acts("-MM --generate-nonsystem-dependencies", "", without_system_headers(makes(kRule))),
      acts("-MD --generate-dependencies-with-compile", "", writes_rule),
      acts("-MMD --generate-nonsystem-dependencies-with-compile", "",
           without_system_headers(writes_rule)),
      acts("-MF --dependency-output", "FILE", stores(&CcJob::rule_file)),
      acts("-MT --dependency-target-name", "TARGET", stores(&CcJob::rule_target)),
      acts("-MP --generate-dependency-targets", "",
           [](CcChoices& c, CcValue) { c.job.phony_headers = true; }),
      acts("-D --define-macro", "MACRO,...", passes_each(&Flags::common, "-D", list_items)),
      acts("-U --undefine-macro", "MACRO,...", passes_each(&Flags::common, "-U", list_items)),
      acts("-I --include-path", "DIR,...", searches("-I")),
      acts("-isystem --system-include", "DIR,...", searches("-isystem")),
      acts("-include --pre-include", "FILE,...",
           passes_each(&Flags::common, "-include", listed_paths)),
      acts("-L --library-path", "DIR,...", passes_each(&Flags::link, "-L", listed_paths)),
      acts("-l --library", "NAME,...", add_libraries),
      acts("-Xlinker --linker-options", "OPTION,...",
           passes_each(&Flags::link, "-Xlinker", tool_words)),
      acts("-Xcompiler --compiler-options", "OPTION,...",
           [](CcChoices& c, CcValue list) { extend(c.host_words, tool_words(list)); }),
      acts("-Xptxas --ptxas-options", "OPTION,...",
           [](CcChoices& c, CcValue list) { extend(c.ptxas_words, tool_words(list)); }),
      acts("-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
           "-forward-unknown-to-host-linker --forward-unknown-to-host-linker "
           "-forward-unknown-opts --forward-unknown-opts",
           "", sets(&CcChoices::forwards_unknown)),
      acts("-std --std", "STANDARD",
           [](CcChoices& c, CcValue standard) {  // the headers need C++11
             c.job.flags.common.push_back("-std=" + (standard == "c++03" ? "c++11" : standard));
           }),
      acts("-O --optimize", "LEVEL", passes(&Flags::host, "-O")),
      acts("-g --debug", "", passes(&Flags::host, "-g")),
      acts("-pg --profile", "", [](CcChoices& c, CcValue) { c.host_words.emplace_back("-pg"); }),
      acts("-noeh --no-exceptions", "", passes(&Flags::common, "-fno-exceptions")),
      acts("-ftemplate-depth --ftemplate-depth", "N", passes(&Flags::common, "-ftemplate-depth=")),
      acts("-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", "",
           passes(&Flags::common, "-D__CUDACC_EXTENDED_LAMBDA__")),
      acts("-expt-relaxed-constexpr --expt-relaxed-constexpr", "",
           passes(&Flags::common, "-D__CUDACC_RELAXED_CONSTEXPR__")),
      acts("-default-stream --default-stream", "legacy|null|per-thread",
           [](CcChoices& c, CcValue stream) { c.per_thread_stream = stream == "per-thread"; }),
      acts("-arch --gpu-architecture", "ARCHITECTURE",
           [](CcChoices& c, CcValue name) { c.architecture = name; }),
      acts("-gencode --generate-code", "arch=ARCHITECTURE,code=GPU", add_generated_code),
      acts("-G --device-debug", "", sets(&CcChoices::device_debug)),
      acts("-dopt --dopt", "on", sets(&CcChoices::optimises_device)),
      acts("-maxrregcount --maxrregcount", "N",
           [](CcChoices& c, CcValue count) { c.max_registers = count_in(count, "-maxrregcount"); }),
      acts("-use_fast_math --use_fast_math", "", sets(&CcChoices::fast_math)),
      acts("-ftz --ftz", "true|false", sets(&CcChoices::ftz)),
      acts("-prec-div --prec-div", "true|false", sets(&CcChoices::prec_div)),
      acts("-prec-sqrt --prec-sqrt", "true|false", sets(&CcChoices::prec_sqrt)),
      acts("-fmad --fmad", "true|false", sets(&CcChoices::fmad)),
      acts("-w --disable-warnings", "", passes(&Flags::common, "-w")),
      acts("-Wreorder --Wreorder", "", passes(&Flags::common, "-Wreorder")),
      acts("-Wno-deprecated-declarations --Wno-deprecated-declarations", "",
           passes(&Flags::common, "-Wno-deprecated-declarations")),
      acts("-Werror --Werror", "KIND,...", add_error_kinds),
      acts("-diag-suppress --diag-suppress", "N,...", sets(&CcChoices::suppresses_some)),
      acts("-Xcudafe", "OPTION,...", add_front_end_options),

      harmless("-code --gpu-code", "GPU,...", "the chip is chosen when the program runs"),
      harmless("-m --machine", "64", "all code has 64-bit addresses"),
      harmless("-m64 --m64", "", "all code has 64-bit addresses"),
      harmless("-cudart --cudart", "none|shared|static", "there is one runtime"),
      harmless("-cudadevrt --cudadevrt", "none|static", "there is one runtime"),
      harmless("-ccbin --compiler-bindir -arbin --archiver-binary", "PATH",
               "clang compiles, and ar archives"),
      harmless("-allow-unsupported-compiler --allow-unsupported-compiler", "", "clang compiles"),
      harmless("-use-local-env --use-local-env -force-cl-env-setup --force-cl-env-setup", "",
               "they are for Windows"),
      harmless("-lineinfo --generate-line-info", "", "device code always has its source lines"),
      harmless("-res-usage --resource-usage", "",
               "registers depend on the chip: see `warpglass disasm` or `run --stats`"),
      harmless("-dlto --dlink-time-opt -lto --lto -gen-opt-lto --gen-opt-lto -nodlink "
               "--no-device-link -no-compress --no-compress",
               "", "device code stays PTX, and is linked when it is loaded"),
      harmless("-Xnvlink --nvlink-options -Xfatbin -compress-mode --compress-mode", "TEXT",
               "device code stays PTX, and is linked when it is loaded"),
      harmless("-restrict --restrict -extra-device-vectorization --extra-device-vectorization "
               "-keep-device-functions --keep-device-functions",
               "", "hints to the optimiser"),
      harmless("-Ofc --Ofast-compile -jtd --jump-table-density", "N", "hints to the optimiser"),
      harmless("-static-global-template-stub --static-global-template-stub "
               "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility",
               "true|false", "they only make some programs fail to build"),
      harmless("-t --threads -split-compile --split-compile -split-compile-extended "
               "--split-compile-extended",
               "N", "one thread compiles"),
      harmless("-jobserver --jobserver", "", "one thread compiles"),
      harmless("-frandom-seed --frandom-seed", "SEED", "nothing is random"),
      harmless("-keep --keep -save-temps --save-temps -objtemp --objdir-as-tempdir -src-in-ptx "
               "--source-in-ptx",
               "", "no steps are kept: see -ptx and `warpglass disasm`"),
      harmless("-keep-dir --keep-dir", "DIR", "no steps are kept"),
      harmless("-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wdefault-stream-launch "
               "--Wdefault-stream-launch -Wmissing-launch-bounds --Wmissing-launch-bounds "
               "-Wext-lambda-captures-this --Wext-lambda-captures-this -err-no "
               "--display-error-number -no-err-no --no-display-error-number",
               "", "the messages are clang's"),
      harmless(
          "-diag-error --diag-error -diag-warn --diag-warn -brief-diag --brief-diagnostics "
          "-opt-info --optimization-info -ftemplate-backtrace-limit --ftemplate-backtrace-limit",
          "TEXT", "the messages are clang's"),

      refused("-cubin --cubin -fatbin --fatbin -optix-ir --optix-ir -ltoir --ltoir -cuda --cuda",
              "use -ptx, or `warpglass disasm` for a chip's machine code"),
      refused("-run --run -run-args --run-args", "use `warpglass run FILE.cu -- ARGUMENT...`"),
      refused("-sanitize --sanitize -device-stack-protector --device-stack-protector",
              "every run checks bounds, and `warpglass run --sanitize` checks more"),
      refused("-dryrun --dryrun -time --time -fdevice-time-trace --fdevice-time-trace",
              "-v lists the steps as they run"),
      refused("-code-ls --list-gpu-code -arch-ls --list-gpu-arch",
              "-arch takes any, and `warpglass gpus` lists the chips"),
      refused("-m32", "addresses have 64 bits, so leave it out"),
      refused("-e --entries -fdevice-syntax-only --fdevice-syntax-only -ewp "
              "--extensible-whole-program -ldir --libdevice-directory",
              "all device code is compiled, with Warpglass's own library, so leave it out"),
  };
  return options;
}

const std::vector<CcOption>& ptxas_options() {
  static const std::vector<CcOption> options = {
      acts("-dlcm --def-load-cache", "ca|cg|cs|lu|cv",
           caches(&PtxasOptions::loads, &CacheOperator::usual)),
      acts("-flcm --force-load-cache", "ca|cg|cs|lu|cv",
           caches(&PtxasOptions::loads, &CacheOperator::forced)),
      acts("-dscm --def-store-cache", "wb|cg|cs|wt",
           caches(&PtxasOptions::stores, &CacheOperator::usual)),
      acts("-fscm --force-store-cache", "wb|cg|cs|wt",
           caches(&PtxasOptions::stores, &CacheOperator::forced)),
      acts("-maxrregcount --maxrregcount", "N",
           [](CcChoices& c, CcValue count) {
             c.job.flags.ptxas.max_registers = count_in(count, "-maxrregcount");
           }),
      acts("-fmad --fmad", "true|false",
           [](CcChoices& c, CcValue value) { c.job.flags.ptxas.fuses = value == "true"; }),
      acts("-O --opt-level", "0|1|2|3|4",
           [](CcChoices& c, CcValue level) { c.job.flags.ptxas.optimises = level != "0"; }),
      acts("-g --device-debug", "",
           [](CcChoices& c, CcValue) { c.job.flags.ptxas.optimises = false; }),

      harmless("-v --verbose -warn-spills --warn-on-spills -warn-lmem-usage "
               "--warn-on-local-memory-usage -warn-double-usage --warn-on-double-precision-use -w "
               "--disable-warnings -Werror --warning-as-error -suppress-stack-size-warning "
               "--suppress-stack-size-warning",
               "", "registers and spills depend on the chip: see `warpglass disasm`"),
      harmless("-lineinfo --generate-line-info", "", "device code always has its source lines"),
      harmless("-regUsageLevel --register-usage-level", "N", "hints to the optimiser"),
      harmless("-allow-expensive-optimizations --allow-expensive-optimizations", "true|false",
               "hints to the optimiser"),

      refused("-maxntid --maxntid -minnctapersm --minnctapersm",
              "give the kernel __launch_bounds__"),
  };
  return options;
}

}  // namespace warpglass::cli
