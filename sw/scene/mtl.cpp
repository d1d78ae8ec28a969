// Material files, after Wavefront's specification of 1995 and what exporters make of it.
#include <algorithm>

#include "base/support/errors.h"
#include "base/support/text.h"
#include "sw/scene/wavefront.h"

namespace warpglass::scene {
namespace {

// A map statement: options, and a file's name, which may hold spaces.
class MapReader {
 public:
  MapReader(const Statement& statement, const std::filesystem::path& file, const Warn& warn)
      : words_(statement.words),
        folder_(file.parent_path()),
        warn_(warn),
        map_{.place = fmt::format("{}:{}", file.string(), statement.line)} {}

  std::optional<Map> read() {
    std::string_view name;
    while (!words_.empty()) {
      const std::string_view word = take();
      if (!read_option(lower_case(word)))
        name = {name.empty() ? word.begin() : name.begin(), word.end()};
    }
    if (name.empty()) {
      warn_(map_.place + ": this names no file");
      return std::nullopt;
    }
    map_.file = find_named_file(folder_, name);
    // The file's v runs up, and the mesh's down.
    map_.uv_transform = {scale_.x, scale_.y, offset_.x, 1 - scale_.y - offset_.y};
    map_.look.is_blended = blends_u_ || blends_v_;
    return map_;
  }

 private:
  bool read_option(const std::string& option) {
    if (option == "-s") {
      take_numbers(option, {&scale_.x, &scale_.y, &scale_.z});
    } else if (option == "-o") {
      take_numbers(option, {&offset_.x, &offset_.y, &offset_.z});
    } else if (option == "-mm") {
      take_numbers(option, {&map_.look.base, &map_.look.gain});
    } else if (option == "-t") {
      vec3 turbulence;
      take_numbers(option, {&turbulence.x, &turbulence.y, &turbulence.z});
      if (length(turbulence) != 0) warn_(map_.place + ": turbulence (-t) is not drawn");
    } else if (option == "-clamp") {
      map_.look.clamp = take_switch(option);
    } else if (option == "-blendu" || option == "-blendv") {
      (option == "-blendu" ? blends_u_ : blends_v_) = take_switch(option);
    } else if (option == "-imfchan") {
      const std::string channel = take_value(option);
      if (channel.size() != 1 || channel.find_first_of("rgbmlz") != 0) {
        throw InputError("-imfchan takes r, g, b, m, l or z, not `{:.40}`", channel);
      }
      if (channel == "z") warn_(map_.place + ": a picture has no depth for -imfchan z");
      if (channel != "z") map_.look.channel = channel[0];
    } else if (option == "-bm" || option == "-boost" || option == "-cc" ||
               option == "-colorspace" || option == "-texres" || option == "-type") {
      take_value(option);  // for bumps, reflections, or another renderer's filters
    } else {
      return false;
    }
    return true;
  }

  std::string_view take() {
    const std::string_view word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  std::string take_value(const std::string& option) {
    if (words_.empty()) throw InputError("{} lacks its value", option);
    return lower_case(take());
  }

  bool take_switch(const std::string& option) {
    const std::string value = take_value(option);
    if (value != "on" && value != "off") {
      throw InputError("{} takes on or off, not `{:.40}`", option, value);
    }
    return value == "on";
  }

  // All but the first are optional.
  void take_numbers(const std::string& option, std::initializer_list<float*> values) {
    **values.begin() = float(number_in(take_value(option)));
    for (float* value : std::span(values).subspan(1)) {
      if (words_.empty() || !looks_like_number(words_.front())) break;
      *value = float(number_in(take()));
    }
  }

  static bool looks_like_number(std::string_view word) {
    return word.find_first_not_of("+-.,0123456789eE") == word.npos &&
           word.find_first_of("0123456789") != word.npos;
  }

  std::span<const std::string_view> words_;
  std::filesystem::path folder_;
  const Warn& warn_;
  Map map_;
  vec3 scale_{1, 1, 1}, offset_;
  bool blends_u_ = true, blends_v_ = true;
};

// Drops the first word if it is this one.
bool take_qualifier(Statement& statement, std::string_view word) {
  if (statement.words.empty() || lower_case(statement.words.front()) != word) return false;
  statement.words.erase(statement.words.begin());
  return true;
}

// One number is a grey.
vec3 colour_in(Statement statement) {
  const bool is_xyz = take_qualifier(statement, "xyz");
  std::vector<float> values = statement.numbers(1);
  values.resize(3, float{values[0]});
  const vec3 c{values[0], values[1], values[2]};
  if (!is_xyz) return c;
  // From CIE XYZ to sRGB's primaries.
  return {std::max(dot(c, {3.2406F, -1.5372F, -0.4986F}), 0.0F),
          std::max(dot(c, {-0.9689F, 1.8758F, 0.0415F}), 0.0F),
          std::max(dot(c, {0.0557F, -0.2040F, 1.0570F}), 0.0F)};
}

// What one material's statements say. They may come in any order.
struct Definition {
  std::optional<vec3> diffuse, specular, emission;
  std::optional<float> shininess, opacity, transparency;
  float illumination = 2;
  std::optional<Map> colour_map, mask;

  void add(Statement statement, const std::filesystem::path& file, const Warn& warn) {
    const std::string keyword = lower_case(statement.keyword);
    if (keyword == "kd" || keyword == "ks" || keyword == "ke") {
      if (take_qualifier(statement, "spectral")) {
        return warn(
            fmt::format("{}:{}: a spectral colour is ignored", file.string(), statement.line));
      }
      (keyword == "kd" ? diffuse : keyword == "ks" ? specular : emission) = colour_in(statement);
    } else if (keyword == "ns") {
      shininess = std::max(statement.numbers(1)[0], 1.0F);
    } else if (keyword == "d") {
      take_qualifier(statement, "-halo");
      opacity = statement.numbers(1)[0];
    } else if (keyword == "tr") {
      transparency = statement.numbers(1)[0];
    } else if (keyword == "illum") {
      illumination = statement.numbers(1)[0];
    } else if ((keyword == "map_kd" || keyword == "map_d") && !statement.text.empty()) {
      if (statement.words.empty()) statement.words = {statement.name()};  // it starts with #
      (keyword == "map_kd" ? colour_map : mask) = MapReader(statement, file, warn).read();
    }
  }

  Material material() const {
    Material result{.is_lit = illumination >= 1, .colour_map = colour_map, .mask = mask};
    vec3 colour = diffuse.value_or(result.colours.diffuse.xyz());
    // Some exporters write a black Kd for "the texture alone".
    if (colour_map && (!diffuse || length(colour) == 0)) colour = {1, 1, 1};
    const float alpha = opacity.value_or(1 - transparency.value_or(0));
    result.colours = {.ambient = with_w(colour, 1),  // exporters do not agree on what Ka means
                      .diffuse = with_w(colour, std::clamp(alpha, 0.0F, 1.0F)),
                      .specular = with_w(illumination >= 2 ? specular.value_or(vec3{}) : vec3{},
                                         shininess.value_or(result.colours.specular.w)),
                      .emission = with_w(emission.value_or(vec3{}), 0)};
    return result;
  }
};

}  // namespace

Materials read_mtl(const std::filesystem::path& file, const Warn& warn) {
  std::map<std::string, Definition> definitions;
  Definition* current = nullptr;
  for_each_statement(file, [&](const Statement& statement) {
    if (lower_case(statement.keyword) == "newmtl") {
      current = &(definitions[std::string(statement.name())] = {});
    } else if (current != nullptr) {
      current->add(statement, file, warn);
    }
  });
  Materials materials;
  for (const auto& [name, definition] : definitions) materials[name] = definition.material();
  return materials;
}

}  // namespace warpglass::scene
