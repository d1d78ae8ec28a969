// OBJ geometry. tinyobjloader is not used, since it reads `nan` or a mistyped number as 0, keeps no
// line for a bad index, counts a polygon's corners in one byte, and misreads a map's short options.
#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/support/errors.h"
#include "base/support/text.h"
#include "sw/scene/geometry.h"
#include "sw/scene/wavefront.h"

namespace warpglass::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxCorners = 10'000;  // of one face
constexpr std::size_t kMaxFan = 512;         // faces round one position that are smoothed
constexpr std::size_t kMaxLibraryWords = 1000;
constexpr float kCreaseCosine = 0.64F;  // 50 degrees
constexpr std::int64_t kAbsent = -1, kNoGroup = -1;

using Corner = std::array<std::int64_t, 3>;  // position, texture coordinate and normal, from 0
constexpr std::array<std::string_view, 3> kListNames = {"vertex", "texture coordinate", "normal"};

class ObjReader {
 public:
  ObjReader(const fs::path& file, const Warn& warn) : file_(file), warn_(warn) {}

  void read(const Statement& statement) {
    const std::string keyword = lower_case(statement.keyword);
    if (keyword == "v") {
      read_position(statement);
    } else if (keyword == "vt") {
      const std::vector<float> uv = statement.numbers(1);
      uvs_.push_back({uv[0], 1 - (uv.size() > 1 ? uv[1] : 0)});
    } else if (keyword == "vn") {
      const std::vector<float> n = statement.numbers(3);
      normals_.push_back(direction({n[0], n[1], n[2]}));
    } else if (keyword == "f" || keyword == "fo") {
      read_element(statement, Element::Kind::kFace);
    } else if (keyword == "l" || keyword == "p") {
      read_element(statement, keyword == "l" ? Element::Kind::kLine : Element::Kind::kPoints);
    } else if (keyword == "s") {
      group_ = lower_case(statement.name()) == "on"
                   ? 1
                   : std::atoll(std::string(statement.text).c_str());
    } else if (keyword == "usemtl") {
      material_ = {std::string(statement.name()), statement.line, shelves_.size() - 1};
    } else if (keyword == "mtllib") {
      read_libraries(statement);
    } else if (keyword != "o" && keyword != "g" && keyword != "vp" && keyword != "mg") {
      warn_once(
          "statement", statement.line,
          fmt::format("`{:.40}` is ignored, like any other unknown statement", statement.keyword));
    }
  }

  Mesh finish() {
    if (mesh_.elements.empty()) add_point_cloud();
    check_indices();
    load_materials();
    round_positions();
    make_vertices();
    return std::move(mesh_);
  }

 private:
  struct Use {
    std::string name;
    unsigned line = 0;
    std::size_t shelf = 0;
  };

  struct Library {
    fs::path file;
    unsigned line;
  };

  void warn_once(const std::string& kind, unsigned line, const std::string& message) {
    if (warned_.insert(kind).second) warn_(fmt::format("{}:{}: {}", file_.string(), line, message));
  }

  std::array<std::int64_t, 3> list_sizes() const {
    return {std::ssize(positions_), std::ssize(uvs_), std::ssize(normals_)};
  }

  // A fourth number alone is a weight for curves. Three or more after the position are a colour.
  void read_position(const Statement& statement) {
    const std::vector<float> v = statement.numbers(3);
    const std::vector<std::string_view>& words = statement.words;
    exact_positions_.push_back({number_in(words[0]), number_in(words[1]), number_in(words[2])});
    positions_.emplace_back();
    if (v.size() < 6) return;
    positions_.back().colour = {v[3], v[4], v[5]};
    mesh_.has_colours = true;
    brightest_ = std::max({brightest_, v[3], v[4], v[5]});
  }

  Corner read_corner(const std::string_view word) const {
    Corner corner = {kAbsent, kAbsent, kAbsent};
    std::string_view rest = word;
    for (std::size_t list = 0; !rest.empty(); ++list) {
      std::string_view digits = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
      if (digits.empty() && list != 0) continue;
      if (digits.starts_with('+')) digits.remove_prefix(1);
      std::int64_t index = 0;
      const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
      if (list > 2 || error != std::errc() || end != digits.end()) {
        throw InputError("`{:.40}` is not an index, such as 7, 7/2, 7/2/5 or 7//5", word);
      }
      const std::int64_t size = list_sizes()[list];
      if (index == 0) throw InputError("there is no {} 0: indices start at 1", kListNames[list]);
      if (index < -size) {
        throw InputError("there is no {} {}: only {} come before this line", kListNames[list],
                         index, size);
      }
      corner[list] = index < 0 ? size + index : index - 1;
    }
    return corner;
  }

  void read_element(const Statement& statement, Element::Kind kind) {
    const std::size_t count = statement.words.size();
    if (kind == Element::Kind::kFace && count > kMaxCorners) {
      throw InputError("a face has at most {} corners, not {}", kMaxCorners, count);
    }
    if (kind == Element::Kind::kFace && count < 3) {
      warn_once("short", statement.line, "a face with fewer than three corners draws nothing");
    }
    add_element(kind, count, statement.line);
    for (const std::string_view word : statement.words) corners_.push_back(read_corner(word));
  }

  void add_element(Element::Kind kind, std::size_t count, unsigned line) {
    const auto [entry, is_new] =
        material_numbers_.try_emplace({material_.name, material_.shelf}, uses_.size());
    if (is_new) uses_.push_back(material_);
    mesh_.elements.push_back(
        {kind, std::uint32_t(corners_.size()), std::uint32_t(count), entry->second});
    lines_.push_back(line);
    groups_.push_back(group_);
  }

  // As scanners write them.
  void add_point_cloud() {
    if (positions_.empty()) throw InputError("{}: this has no vertices", file_.string());
    add_element(Element::Kind::kPoints, positions_.size(), 1);
    for (std::int64_t i = 0; i < std::ssize(positions_); ++i) {
      corners_.push_back({i, kAbsent, kAbsent});
    }
  }

  std::span<const Corner> corners_of(const Element& element) const {
    return std::span(corners_).subspan(element.first, element.count);
  }

  // At the end, since an element may come before its vertices.
  void check_indices() const {
    const std::array<std::int64_t, 3> sizes = list_sizes();
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      for (const Corner& corner : corners_of(mesh_.elements[i])) {
        for (std::size_t list = 0; list < sizes.size(); ++list) {
          if (corner[list] < sizes[list]) continue;
          throw InputError("{}:{}: there is no {} {}: the file has {}", file_.string(), lines_[i],
                           kListNames[list], corner[list] + 1, sizes[list]);
        }
      }
    }
  }

  void round_positions() {
    std::vector<bool> is_used(positions_.size());
    for (const Corner& corner : corners_) is_used[corner[0]] = true;
    std::vector<ExactPosition> used;
    for (std::size_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i]) used.push_back(exact_positions_[i]);
    }
    mesh_.origin = origin_for(used);
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      positions_[i].position = measured_from(mesh_.origin, exact_positions_[i]);
    }
  }

  // `mtllib` takes several names, and a name may hold spaces.
  void read_libraries(const Statement& statement) {
    if (material_.line != 0 && material_.shelf == shelves_.size() - 1) shelves_.emplace_back();
    const auto find = [&](std::string_view name) {
      return find_named_file(file_.parent_path(), name);
    };
    const auto add = [&](std::string_view name) {
      shelves_.back().push_back(libraries_.size());
      libraries_.push_back({find(name), statement.line});
    };
    std::error_code absent;
    const auto is_here = [&](std::string_view name) {
      return fs::is_regular_file(file_.parent_path() / name, absent);
    };
    if (statement.words.size() > kMaxLibraryWords) {
      throw InputError("mtllib takes at most {} words", kMaxLibraryWords);
    }
    if (is_here(statement.name())) return add(statement.name());
    std::string_view name;
    for (const std::string_view word : statement.words) {
      name = {name.empty() ? word.begin() : name.begin(), word.end()};
      const std::string lower = lower_case(word);
      if (lower.ends_with(".mtl") || lower.ends_with(".mtl\"") || is_here(name))
        add(std::exchange(name, {}));
    }
    if (!name.empty()) add(name);
  }

  // In the libraries named last before its use, and then in all; each time in the order listed.
  const Material* find_material(const Use& use) const {
    const auto in = [&](const Library& library) -> const Material* {
      const Materials& materials = materials_.at(library.file);
      const auto found = materials.find(use.name);
      return found != materials.end() ? &found->second : nullptr;
    };
    for (const std::size_t library : shelves_[use.shelf]) {
      if (const Material* material = in(libraries_[library])) return material;
    }
    const auto found = std::ranges::find_if(libraries_, in);
    return found != libraries_.end() ? in(*found) : nullptr;
  }

  void load_materials() {
    for (const auto& [library, line] : libraries_) {
      const auto [entry, is_new] = materials_.try_emplace(library);
      if (std::error_code absent; !fs::is_regular_file(library, absent)) {
        warn_once("material", line, fmt::format("there is no file {}", library.string()));
      } else if (is_new) {
        entry->second = read_mtl(library, warn_);
      }
    }
    Material plain;
    if (mesh_.has_colours) plain.colours.ambient = plain.colours.diffuse = {1, 1, 1, 1};
    for (const Use& use : uses_) {
      const Material* found = find_material(use);
      mesh_.materials.push_back(found != nullptr ? *found : plain);
      if (found == nullptr && !use.name.empty()) {
        warn_once("material", use.line, fmt::format("material {} is not defined", use.name));
      }
    }
  }

  // What one face adds to the normal at one of its positions.
  struct Share {
    std::uint32_t face;
    float angle;
  };

  void measure_faces() {
    face_normals_.resize(mesh_.elements.size());
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> places;
    for (const MeshVertex& vertex : positions_) {
      places_.push_back(places.try_emplace(bits_of(vertex.position), places.size()).first->second);
    }
    shares_.resize(places.size());
    std::vector<vec3> polygon;
    for (std::uint32_t face = 0; face < mesh_.elements.size(); ++face) {
      if (mesh_.elements[face].kind != Element::Kind::kFace) continue;
      const std::span<const Corner> corners = corners_of(mesh_.elements[face]);
      polygon.clear();
      for (const Corner& corner : corners) polygon.push_back(positions_[corner[0]].position);
      face_normals_[face] = polygon_normal(polygon);
      for (std::size_t i = 0, n = polygon.size(); i < n; ++i) {
        const float cosine = dot(direction(polygon[(i + 1) % n] - polygon[i]),
                                 direction(polygon[(i + n - 1) % n] - polygon[i]));
        shares_[places_[corners[i][0]]].push_back({face, acosf(std::clamp(cosine, -1.0F, 1.0F))});
      }
    }
  }

  // Over the face's smoothing group; or, where the file has none, up to a crease.
  vec3 smoothed_normal(std::uint32_t face, std::int64_t position) const {
    const vec3 own = face_normals_[face];
    const std::vector<Share>& shares = shares_[places_[position]];
    if (groups_[face] == 0 || shares.size() > kMaxFan) return own;
    vec3 sum;
    for (const Share& share : shares) {
      const vec3 other = face_normals_[share.face];
      if (groups_[share.face] == groups_[face] &&
          (groups_[face] != kNoGroup || dot(own, other) > kCreaseCosine)) {
        sum += share.angle * other;
      }
    }
    return dot(sum, own) > 0 ? direction(sum) : own;
  }

  void make_vertices() {
    measure_faces();
    const auto given_normal = [&](const Corner& corner) {
      return corner[2] == kAbsent ? vec3{} : normals_[corner[2]];
    };
    std::unordered_map<std::string, std::uint32_t> numbers;  // by a vertex's bytes
    for (std::uint32_t face = 0; face < mesh_.elements.size(); ++face) {
      const Element& element = mesh_.elements[face];
      // Normals are turned to the face's front, from which lighting tells its two sides apart.
      float agreement = 0;
      for (const Corner& corner : corners_of(element)) {
        agreement += dot(given_normal(corner), face_normals_[face]);
      }
      for (const Corner& corner : corners_of(element)) {
        MeshVertex vertex = positions_[corner[0]];
        if (brightest_ > 2) vertex.colour /= 255;
        if (corner[1] != kAbsent) vertex.uv = uvs_[corner[1]];
        vertex.normal = agreement < 0 ? -given_normal(corner) : given_normal(corner);
        if (length(vertex.normal) == 0 && element.kind == Element::Kind::kFace) {
          vertex.normal = smoothed_normal(face, corner[0]);
        }
        const std::string bytes(reinterpret_cast<const char*>(&vertex), sizeof vertex);
        const auto [entry, is_new] = numbers.try_emplace(bytes, mesh_.vertices.size());
        if (is_new) mesh_.vertices.push_back(vertex);
        mesh_.corners.push_back(entry->second);
      }
    }
  }

  const fs::path& file_;
  const Warn& warn_;
  std::set<std::string> warned_;
  Mesh mesh_;

  std::vector<ExactPosition> exact_positions_;
  std::vector<MeshVertex> positions_;  // with their colours
  float brightest_ = 0;                // colours run to 1, or to 255
  std::vector<vec2> uvs_;
  std::vector<vec3> normals_;
  std::vector<Corner> corners_;
  std::vector<unsigned> lines_;       // by element
  std::vector<std::int64_t> groups_;  // by element; 0 is flat
  std::int64_t group_ = kNoGroup;

  std::vector<Library> libraries_;
  // Those named with no `usemtl` between them. A file that was joined from several has several.
  std::vector<std::vector<std::size_t>> shelves_{1};
  std::map<fs::path, Materials> materials_;
  Use material_;
  std::vector<Use> uses_;
  std::map<std::pair<std::string, std::size_t>, std::uint32_t> material_numbers_;

  std::vector<vec3> face_normals_;
  std::vector<std::uint32_t> places_;       // by position; the same for equal ones
  std::vector<std::vector<Share>> shares_;  // by place
};

}  // namespace

Mesh read_obj(const fs::path& file, const Warn& warn) {
  ObjReader reader(file, warn);
  for_each_statement(file, [&](const Statement& statement) { reader.read(statement); });
  return reader.finish();
}

}  // namespace warpglass::scene
