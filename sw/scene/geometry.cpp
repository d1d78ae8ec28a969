#include "sw/scene/geometry.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

namespace warpglass::scene {
namespace {

float largest_component(vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

struct FlatPoint {
  double x, y;
  bool operator==(const FlatPoint&) const = default;
};

double turn(FlatPoint a, FlatPoint b, FlatPoint c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Drops the axis that the polygon faces most, so that it runs anticlockwise.
std::vector<FlatPoint> flattened(std::span<const vec3> polygon) {
  const vec3 n = polygon_normal(polygon);
  const float most = largest_component(n);
  std::vector<FlatPoint> points;
  for (const vec3 p : polygon) {
    points.push_back(std::abs(n.z) == most   ? FlatPoint{n.z < 0 ? -p.x : p.x, p.y}
                     : std::abs(n.x) == most ? FlatPoint{n.x < 0 ? -p.y : p.y, p.z}
                                             : FlatPoint{n.y < 0 ? -p.z : p.z, p.x});
  }
  return points;
}

// Cuts off ears, which for a convex polygon gives a fan from its first corner. One that crosses
// itself runs out of ears, and the rest of it becomes a fan too.
Indices clip_ears(const std::vector<FlatPoint>& points) {
  const auto count = std::uint32_t(points.size());
  Indices next(count), previous(count), blockers, triangles;
  for (std::uint32_t i = 0; i < count; ++i) previous[next[i] = (i + 1) % count] = i;
  const auto turn_at = [&](std::uint32_t i) {
    return turn(points[previous[i]], points[i], points[next[i]]);
  };
  for (std::uint32_t i = 0; i < count; ++i) {
    if (turn_at(i) <= 0) blockers.push_back(i);
  }
  const auto is_ear = [&](std::uint32_t i) {
    const FlatPoint a = points[previous[i]], b = points[i], c = points[next[i]];
    if (a == b || b == c) return true;
    return turn_at(i) > 0 && std::ranges::none_of(blockers, [&](std::uint32_t other) {
             const FlatPoint p = points[other];
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                    turn(c, a, p) >= 0;
           });
  };
  // A corner that failed is tried again when its neighbour goes, or when a whole lap finds no ear.
  std::vector<bool> failed(count);
  for (std::uint32_t at = 1, left = count, misses = 0; left >= 3; at = next[at]) {
    if (left > 3 && misses < 2 * left) {
      if (!failed[at] || misses >= left) failed[at] = !is_ear(at);
      misses = failed[at] ? misses + 1 : 0;
      if (failed[at]) continue;
    }
    const std::uint32_t before = previous[at], after = next[at];
    triangles.insert(triangles.end(), {before, at, after});
    previous[next[before] = after] = before;
    failed[before] = failed[after] = false;
    --left;
    std::erase_if(blockers, [&](std::uint32_t i) {
      return i == at || ((i == before || i == after) && turn_at(i) > 0);
    });
  }
  return triangles;
}

float median(std::vector<float> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

vec3 middle_of(const std::vector<vec3>& points) {
  if (points.empty()) return {};
  std::vector<float> values(points.size());
  vec3 middle;
  for (const auto axis : {&vec3::x, &vec3::y, &vec3::z}) {
    std::ranges::transform(points, values.begin(), axis);
    middle.*axis = median(values);
  }
  return middle;
}

std::vector<vec3> without_strays(std::vector<vec3> points) {
  constexpr float kWild = 1e6;  // times the usual distance from the middle
  std::erase_if(points, [](vec3 p) { return !is_finite(p); });
  const auto distance = [middle = middle_of(points)](vec3 p) {
    return largest_component(p - middle);
  };
  std::vector<float> values(points.size());
  std::ranges::transform(points, values.begin(), distance);
  std::erase(values, 0.0F);
  if (values.empty()) return points;
  std::erase_if(points,
                [&, usual = median(values)](vec3 p) { return distance(p) / kWild > usual; });
  return points;
}

}  // namespace

bool is_finite(vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

vec3 direction(vec3 v) {
  if (!is_finite(v) || largest_component(v) == 0) return {};
  v /= largest_component(v);
  return v / length(v);
}

std::array<std::uint32_t, 3> bits_of(vec3 v) {
  return std::bit_cast<std::array<std::uint32_t, 3>>(v + 0.0F);
}

vec3 polygon_normal(std::span<const vec3> polygon) {
  float size = 0;
  for (const vec3 p : polygon) size = std::max(size, largest_component(p - polygon[0]));
  vec3 sum;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    sum += cross((polygon[i - 1] - polygon[0]) / size, (polygon[i] - polygon[0]) / size);
  }
  return direction(sum);
}

void triangulate(const Mesh& mesh, const Element& face, Indices& triangles) {
  const std::span<const std::uint32_t> corners = mesh.corners_of(face);
  if (corners.size() < 3) return;
  if (corners.size() == 3) {
    triangles.insert(triangles.end(), corners.begin(), corners.end());
    return;
  }
  std::vector<vec3> polygon;
  for (const std::uint32_t corner : corners) polygon.push_back(mesh.vertices[corner].position);
  for (const std::uint32_t i : clip_ears(flattened(polygon))) triangles.push_back(corners[i]);
}

Indices with_neighbours(const Mesh& mesh, const Indices& triangles) {
  const auto corner = [&](std::size_t i, unsigned step) {
    return triangles[i / 3 * 3 + (i + step) % 3];
  };
  const auto edge = [&](std::uint32_t from, std::uint32_t to) {
    return std::pair(bits_of(mesh.vertices[from].position), bits_of(mesh.vertices[to].position));
  };
  std::map<decltype(edge(0, 0)), std::uint32_t> far_corners;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    far_corners[edge(corner(i, 0), corner(i, 1))] = corner(i, 2);
  }
  Indices result;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto found = far_corners.find(edge(corner(i, 1), corner(i, 0)));
    result.push_back(corner(i, 0));
    result.push_back(found != far_corners.end() ? found->second : corner(i, 2));
  }
  return result;
}

std::vector<vec4> tangents(const Mesh& mesh) {
  Indices triangles;
  for (const Element& element : mesh.elements) {
    if (element.kind == Element::Kind::kFace) triangulate(mesh, element, triangles);
  }
  std::vector<vec3> along_u(mesh.vertices.size()), along_v(mesh.vertices.size());
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    const MeshVertex &a = mesh.vertices[triangles[i]], &b = mesh.vertices[triangles[i + 1]],
                     &c = mesh.vertices[triangles[i + 2]];
    const vec3 p = b.position - a.position, q = c.position - a.position;
    const vec2 s = b.uv - a.uv, t = c.uv - a.uv;
    const float sign = s.x * t.y < s.y * t.x ? -1 : 1;
    for (const std::uint32_t vertex : std::span(triangles).subspan(i, 3)) {
      along_u[vertex] += sign * direction(p * t.y - q * s.y);
      along_v[vertex] += sign * direction(q * s.x - p * t.x);
    }
  }
  std::vector<vec4> result(mesh.vertices.size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    const vec3 normal = mesh.vertices[i].normal;
    const vec3 tangent = direction(along_u[i] - normal * dot(normal, along_u[i]));
    result[i] = with_w(tangent, dot(cross(normal, tangent), along_v[i]) < 0 ? -1 : 1);
  }
  return result;
}

Mesh numbered_faces(const Mesh& mesh, std::uint32_t first_number) {
  Mesh result{.materials = {{.colours = {.diffuse = {1, 1, 1, 1}}, .is_lit = false}},
              .has_colours = true,
              .origin = mesh.origin};
  for (const Element& element : mesh.elements) {
    if (element.kind != Element::Kind::kFace) continue;
    const std::uint32_t n = first_number + result.elements.size();
    const vec3 colour = vec3{float(n & 255), float(n >> 8 & 255), float(n >> 16 & 255)} / 255;
    result.elements.push_back(
        {.first = std::uint32_t(result.vertices.size()), .count = element.count});
    for (const std::uint32_t corner : mesh.corners_of(element)) {
      result.vertices.push_back({.position = mesh.vertices[corner].position, .colour = colour});
    }
  }
  result.corners.resize(result.vertices.size());
  std::iota(result.corners.begin(), result.corners.end(), 0);
  return result;
}

std::vector<vec3> positions_to_frame(const Mesh& mesh) {
  std::vector<vec3> points(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, points.begin(), &MeshVertex::position);
  return without_strays(std::move(points));
}

vec3 measured_from(vec3 origin, const ExactPosition& position) {
  return {float(position[0] - origin.x), float(position[1] - origin.y),
          float(position[2] - origin.z)};
}

vec3 origin_for(std::span<const ExactPosition> positions) {
  constexpr float kFar = 64;  // times their reach, which costs a float six of its bits
  const auto all_from = [&](vec3 origin) {
    std::vector<vec3> points;
    for (const ExactPosition& position : positions)
      points.push_back(measured_from(origin, position));
    std::erase_if(points, [](vec3 p) { return !is_finite(p); });
    return points;
  };
  vec3 origin = middle_of(all_from({}));
  const std::vector<vec3> points = without_strays(all_from(origin));
  float reach = 0;
  for (const vec3 p : points) reach = std::max(reach, largest_component(p - points[0]));
  for (const auto axis : {&vec3::x, &vec3::y, &vec3::z}) {
    if (std::abs(origin.*axis) / kFar <= reach) origin.*axis = 0;
  }
  return origin;
}

}  // namespace warpglass::scene
