// What is computed from a mesh: normals, triangles, neighbours and tangents.
#pragma once

#include "sw/scene/mesh.h"

namespace warpglass::scene {

using Indices = std::vector<std::uint32_t>;

bool is_finite(vec3 v);

// `v` at length 1, however large or small it is; or zeros, if it has no direction.
vec3 direction(vec3 v);

// Of a polygon that need not be flat or convex.
vec3 polygon_normal(std::span<const vec3> polygon);

// Appends triangles that cover the face and turn as it does.
void triangulate(const Mesh& mesh, const Element& face, Indices& triangles);

// After each corner of each triangle, the far corner of the neighbour across the edge from it; or,
// where there is none, the triangle's own far corner.
Indices with_neighbours(const Mesh& mesh, const Indices& triangles);

// One for each vertex, as shader::Vertex describes it.
std::vector<vec4> tangents(const Mesh& mesh);

// The faces alone, each with vertices of its own, whose colour is the bytes of its number.
Mesh numbered_faces(const Mesh& mesh, std::uint32_t first_number);

// The positions that a camera should show: not those that are NaN, or wildly far from the rest.
std::vector<vec3> positions_to_frame(const Mesh& mesh);

using ExactPosition = std::array<double, 3>;

// A point among these, on each axis along which they lie far from 0 for their size; else 0.
vec3 origin_for(std::span<const ExactPosition> positions);

vec3 measured_from(vec3 origin, const ExactPosition& position);

// For a key of a map: equal positions give equal bits.
std::array<std::uint32_t, 3> bits_of(vec3 v);

inline bool is_centred(const Mesh& mesh) { return bits_of(mesh.origin) != bits_of({}); }

}  // namespace warpglass::scene
