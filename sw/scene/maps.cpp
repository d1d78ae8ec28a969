#include "sw/scene/maps.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/support/errors.h"

namespace warpglass::scene {
namespace {

namespace fs = std::filesystem;

// What a map is for. Exporters often name the colour's picture again for the sake of its alpha.
enum class MapRole { kColour, kMask, kColoursOwnMask };

// The specification's default is luminance, but a picture with holes in it means those.
char usual_channel(const Image& image, MapRole role) {
  if (image.has_alpha && role == MapRole::kColoursOwnMask) return 'm';
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) {
    if (image.rgba[alpha] != 255) return 'm';
  }
  return 'l';
}

// A mask's value goes into alpha.
Image adjusted(Image image, const Map::Look& look, MapRole role) {
  std::array<std::uint8_t, 256> ranged{};
  for (unsigned value = 0; value < ranged.size(); ++value) {
    const float wanted = 255 * look.base + look.gain * float(value);
    ranged[value] = wanted > 0 ? std::lround(std::min(wanted, 255.0F)) : 0;
  }
  const char channel = look.channel ? *look.channel : usual_channel(image, role);
  const std::size_t index = std::string_view("rgbm").find(channel);
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
    const std::span texel = std::span(image.rgba).subspan(i, 4);
    if (role == MapRole::kColour) {
      for (std::uint8_t& value : texel.first(3)) value = ranged[value];
    } else {  // with BT.601's weights
      texel[3] =
          ranged[channel != 'l' ? texel[index]
                                : (299 * texel[0] + 587 * texel[1] + 114 * texel[2] + 500) / 1000];
    }
  }
  return image;
}

class MapLoader {
 public:
  MapLoader(std::vector<Texture>& textures, const Warn& warn) : textures_(textures), warn_(warn) {}

  void load(Finish& finish) {
    const bool is_shared =
        finish.colour_map && finish.mask && finish.colour_map->file == finish.mask->file;
    load(finish.colour_map, MapRole::kColour, finish);
    load(finish.mask, is_shared ? MapRole::kColoursOwnMask : MapRole::kMask, finish);
  }

 private:
  void load(std::optional<Map>& map, MapRole role, Finish& finish) {
    if (!map) return;
    const auto [entry, is_new] = ids_.try_emplace({map->file, map->look, role});
    if (is_new) entry->second = read(*map, role);
    if (entry->second) {
      finish.textures.push_back(*entry->second);
    } else {
      map.reset();
    }
  }

  std::optional<TextureId> read(const Map& map, MapRole role) {
    const auto without = [&](const std::string& reason) {
      if (lacking_.insert(map.file).second) {
        warn_(fmt::format("{}: {}; the material is drawn without it", map.place, reason));
      }
      return std::nullopt;
    };
    if (std::error_code absent; !fs::is_regular_file(map.file, absent)) {
      return without("there is no file " + map.file.string());
    }
    Texture texture{.name = map.file,
                    .filtering = map.look.is_blended ? Filtering::kTrilinear : Filtering::kPoint,
                    .wrap = map.look.clamp ? isa::Wrap::kClamp : isa::Wrap::kRepeat};
    try {
      texture.add_face(adjusted(read_image(map.file), map.look, role));
    } catch (const UnknownImageFormat& error) {
      return without(error.what());
    } catch (const InputError& error) {
      throw InputError("{}: {}", map.place, error.what());
    }
    textures_.push_back(std::move(texture));
    return textures_.size() - 1;
  }

  std::vector<Texture>& textures_;
  const Warn& warn_;
  std::map<std::tuple<fs::path, Map::Look, MapRole>, std::optional<TextureId>> ids_;
  std::set<fs::path> lacking_;
};

}  // namespace

void load_maps(Scene& scene, const Warn& warn) {
  MapLoader loader(scene.textures, warn);
  for (Pass& pass : scene.passes) {
    for (Object& object : pass.objects) {
      for (Finish& finish : object.finishes) {
        if (!object.textures.empty()) finish.colour_map = finish.mask = std::nullopt;
        loader.load(finish);
      }
    }
  }
}

}  // namespace warpglass::scene
