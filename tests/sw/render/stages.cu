// For stages.toml.
#include <warpglass/shader.h>

struct Point {
  vec4 position;
  float u, number;
};
struct Total {
  float indices;
};
struct Report {
  vec4 position, values;
};

__device__ Point pass_on(const Vertex& in, const Uniforms&) {
  return {in.position, in.uv.x, float(in.index)};
}
VERTEX_SHADER(pass_on);

__device__ void add_up(const Primitive<Point, 4>& in, Patch<Point, 4, Total>& out,
                       const Uniforms&) {
  for (int i = 0; i < 4; ++i) {
    out[i] = in[i];
    out.edge[i] = out.inside[i / 2] = 4;
    out.common.indices += in[i].number;
  }
}
HULL_SHADER(add_up, Domain::kQuad);

__device__ Point spread(const Patch<Point, 4, Total>& in, vec3 at, const Uniforms&) {
  const vec4 low = mix(in[0].position, in[1].position, at.x);
  const vec4 high = mix(in[3].position, in[2].position, at.x);
  return {mix(low, high, at.y), mix(in[0].u, in[1].u, at.x), in.common.indices};
}
DOMAIN_SHADER(spread);

__device__ vec4 measure(const Pixel<Point>& pixel, const Uniforms& u) {
  const Point in = pixel.at_centre();
  if (in.position.x > 7) pixel.discard();
  if (in.position.x + in.position.y == 1)
    printf("the corner has %g\n", fetch(u.textures[0], 1, 0).x);
  return {in.u, pixel.at_offset({0.25f, 0}).u, ddx(in.u), in.number};
}
PIXEL_SHADER(measure, LINEAR(Point, u), FLAT(Point, number));

__device__ void neighbours(const Primitive<Point, 6>& in, Points<Report, 1>& out, const Uniforms&) {
  const vec4 position{(in.number + 0.5f) / 4 - 1, 1 - (in.instance + 0.5f) / 2, 0, 1};
  out.emit({position, {in[1].number, in[3].number, in[5].number, float(in.instance)}});
  out.emit({position + vec4{0.25f, 0, 0, 0}, {}});  // one too many
}
GEOMETRY_SHADER(neighbours);

__device__ vec4 report(const Pixel<Report>& pixel, const Uniforms&) {
  return pixel.at_centre().values;
}
PIXEL_SHADER(report, FLAT(Report, values));
