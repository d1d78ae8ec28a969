#include "tools/cli/render.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>

#include "base/support/outputs.h"
#include "sw/report/drawing.h"
#include "sw/scene/debug_view.h"
#include "sw/scene/renderer.h"
#include "tools/cli/direct_run.h"
#include "tools/cli/toolchain.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

std::size_t choice_of(std::string_view option, const std::string& word,
                      const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    throw InputError("{} {}: it takes {}", option, word, fmt::join(names, ", "));
  return found - names.begin();
}

std::array<unsigned, 2> size_in(const std::string& text) {
  std::array<unsigned, 2> size{};
  const char* const end = text.data() + text.size();
  const char* at = std::from_chars(text.data(), end, size[0]).ptr;
  if (*at == 'x' || *at == 'X') at = std::from_chars(at + 1, end, size[1]).ptr;
  if (at != end || std::ranges::min(size) == 0 || std::ranges::max(size) > scene::kMaxImageSide) {
    throw InputError("--size {}: it takes WIDTHxHEIGHT, each from 1 to {}", text,
                     scene::kMaxImageSide);
  }
  return size;
}

scene::Overrides overrides_of(const RenderRequest& in) {
  scene::Overrides out{.wireframe = in.wireframe};
  if (!in.size.empty()) out.size = size_in(in.size);
  if (!in.msaa.empty())
    out.anti_aliasing = scene::msaa(choice_of("--msaa", in.msaa, scene::kMsaaNames));
  if (!in.csaa.empty())
    out.anti_aliasing = scene::csaa(choice_of("--csaa", in.csaa, scene::kCsaaNames));
  if (!in.projection.empty()) {
    out.projection =
        scene::Projection(choice_of("--projection", in.projection, scene::kProjectionNames));
  }
  if (!in.cull.empty()) out.cull = graphics::Cull(choice_of("--cull", in.cull, scene::kCullNames));
  if (!in.shader.empty()) out.face_numbers = choice_of("--shader", in.shader, {"lit", "id"}) == 1;
  return out;
}

std::string shader_ptx(const RenderRequest& request, const fs::path& file) {
  Flags flags = Flags::preprocessor(request.include_dirs, request.definitions);
  flags.common.insert(flags.common.end(), {"-std=c++20", "-isystem", share_dir() / "shaders"});
  // As in shading languages, every call is inlined, and division and the functions are the SFU's.
  flags.device = {"-D__USE_FAST_MATH__",    "-DWARPGLASS_APPROXIMATE_SQRT",
                  kFlushSubnormals,         "-mllvm",
                  "-nvptx-prec-divf32=0",   "-mllvm",
                  "-inline-threshold=10000"};
  Toolchain toolchain(flags);
  std::string ptx = toolchain.ptx(file);
  std::ranges::for_each(toolchain.dependencies(), note_input);
  return ptx;
}

struct PictureFile {
  enum class Type { kPng, kPpm, kCsv };

  PictureFile(scene::TextureId id, const fs::path& path, std::string_view option)
      : texture(id), file(path) {
    std::string extension = file.extension();
    for (char& c : extension) c = char(std::tolower(static_cast<unsigned char>(c)));
    const std::vector<std::string> known = {".png", ".ppm", ".csv"};
    type = Type(std::ranges::find(known, extension) - known.begin());
    if (type > Type::kCsv)
      throw InputError("{}: expected a .png, .ppm or .csv file", file.string());
    claim_output(file, option);
  }

  scene::TextureId texture;
  fs::path file;
  Type type;
};

std::vector<PictureFile> dumps_of(const RenderRequest& request, const scene::Scene& scene) {
  std::vector<PictureFile> files;
  for (const std::string& dump : request.dumps) {
    const std::size_t equals = dump.find('=');
    const auto found =
        std::ranges::find(scene.textures, dump.substr(0, equals), &scene::Texture::name);
    if (equals == dump.npos || found == scene.textures.end() || !found->is_target) {
      throw InputError("--dump {}: it takes TEXTURE=FILE, for a texture that a pass draws into",
                       dump);
    }
    files.emplace_back(found - scene.textures.begin(), dump.substr(equals + 1), "--dump");
  }
  return files;
}

// A line for each row, with each pixel's channels in turn.
std::string csv_of(const scene::Pixels& pixels) {
  std::string text;
  for (std::size_t i = 0; i < pixels.values.size(); ++i) {
    const auto channels = std::bit_cast<std::array<float, 4>>(pixels.values[i]);
    text += fmt::format("{}{}", fmt::join(std::span(channels).first(pixels.channels), ","),
                        (i + 1) % pixels.width == 0 ? '\n' : ',');
  }
  return text;
}

void save(const PictureFile& to, const scene::Image& image) {
  write_file(to.file, to.type == PictureFile::Type::kPng ? encode_png(image) : encode_ppm(image));
}

void save(const PictureFile& to, scene::Renderer& renderer) {
  if (to.type != PictureFile::Type::kCsv) return save(to, renderer.image(to.texture));
  write_file(to.file, csv_of(renderer.pixels(to.texture)));
}

void save_generated_shaders(const fs::path& folder, const scene::Plan& plan) {
  if (folder.empty()) return;
  fs::create_directories(folder);
  for (const auto& [name, text] : plan.generated) claim_output(folder / name, "--save-shaders");
  for (const auto& [name, text] : plan.generated) write_file(folder / name, text);
}

std::vector<report::Frame::Picture> page_pictures(const scene::Image& picture,
                                                  const graphics::PixelViews& counts) {
  std::vector<report::Frame::Picture> pictures = {{"the picture", encode_png(picture)}};
  for (std::size_t i = 0; i < scene::kDebugViewNames.size(); ++i) {
    const auto view = scene::DebugView(i);
    pictures.push_back({legend(view), encode_png(show(view, counts, picture))});
  }
  return pictures;
}

}  // namespace

int render(const RenderRequest& request) {
  check_run_options(request);
  const report::Watch watch = watch_of(request);
  const PictureFile output(scene::kPicture, request.output, "-o");
  std::optional<scene::DebugView> view;
  if (!request.view.empty()) {
    view = scene::DebugView(choice_of("--view", request.view, scene::kDebugViewNames));
    if (output.type == PictureFile::Type::kCsv) throw InputError("--view needs a .png or a .ppm");
  }
  const scene::Scene scene =
      scene::load(request.files.at(0), overrides_of(request),
                  {print_warning, [&](const fs::path& file) { return shader_ptx(request, file); }});
  const std::vector<PictureFile> dumps = dumps_of(request, scene);
  const scene::Plan plan = scene::plan(scene);
  save_generated_shaders(request.shader_dir, plan);

  DirectRun direct(request, watch);
  const scene::Texture& picture = scene.textures[scene::kPicture];
  report::Drawing drawing{picture.width, picture.height,
                          picture.anti_aliasing.samples + picture.anti_aliasing.extra_samples};
  graphics::PixelViews counts;
  scene::Renderer renderer(direct.device(), scene, std::bind_front(&report::Drawing::add, &drawing),
                           view || watch.has_page() ? &counts : nullptr);
  const std::optional<std::string> failure = direct.simulate([&] { renderer.render(plan); });
  if (failure && failure->find("fixed-function-") != failure->npos) {
    fmt::print(stderr, "warpglass: that shader is generated; `--save-shaders DIR` writes it\n");
  }
  direct.summarise();
  fmt::print(stderr, "{}", summary(drawing));
  report::Frame frame{.steps = steps_of(drawing)};
  if (!failure) {
    if (view) {
      save(output, show(*view, counts, renderer.image(scene::kPicture)));
      fmt::print(stderr, "  {}\n", legend(*view));
    } else {
      save(output, renderer);
    }
    for (const PictureFile& dump : dumps) save(dump, renderer);
    if (watch.has_page()) frame.pictures = page_pictures(renderer.image(scene::kPicture), counts);
  }
  return direct.finish(frame, [&](const std::string& json) { return with_drawing(json, drawing); });
}

}  // namespace warpglass::cli
