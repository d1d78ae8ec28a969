// The examples against Mesa. It gets the scene's numbers, and makes its own matrices and lighting.
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <fmt/core.h>

#include <cmath>

#include "sw/scene/plan.h"
#include "tests/sw/render/studio.h"

namespace warpglass::testing {
namespace {

// OpenGL's own lighting is Blinn's, so Phong's is a vertex shader over the same state.
constexpr const char* kPhong = R"(#version 120
uniform int lights;
uniform bool textured;
void light(vec3 p, vec3 n, out vec4 colour, out vec4 highlight) {
  colour = gl_FrontLightModelProduct.sceneColor;
  highlight = vec4(0);
  for (int i = 0; i < lights; ++i) {
    gl_LightSourceParameters s = gl_LightSource[i];
    vec3 l = s.position.xyz - p * s.position.w;
    float d = length(l), share = 1;
    if (s.position.w != 0) {
      share /= s.constantAttenuation + d * (s.linearAttenuation + d * s.quadraticAttenuation);
    }
    l /= d;
    if (dot(n, l) <= 0) continue;
    colour.rgb += share * dot(n, l) * gl_FrontLightProduct[i].diffuse.rgb;
    highlight += share * gl_FrontLightProduct[i].specular *
                 pow(max(dot(reflect(-l, n), normalize(-p)), 0), gl_FrontMaterial.shininess);
  }
  if (textured) return;
  colour.rgb += highlight.rgb;  // as GL_SINGLE_COLOR does
  highlight = vec4(0);
}
void main() {
  vec3 p = (gl_ModelViewMatrix * gl_Vertex).xyz, n = normalize(gl_NormalMatrix * gl_Normal);
  light(p, n, gl_FrontColor, gl_FrontSecondaryColor);
  light(p, -n, gl_BackColor, gl_BackSecondaryColor);
  gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
  gl_Position = ftransform();
})";

GLuint phong_program() {
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER), program = glCreateProgram();
  glShaderSource(shader, 1, &kPhong, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  REQUIRE(linked != 0);
  return program;
}

// Only the framing is taken from the product: where the eye is, and its near and far planes.
void set_camera(const scene::Camera& camera, const shader::Uniforms& u) {
  const vec4 depth = u.projection.row[2];
  const double near = depth.w / depth.z, far = depth.w / (depth.z + 1);
  const double top = near * std::tan(camera.fov * M_PI / 360),
               right = top * u.viewport.x / u.viewport.y;
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glFrustum(-right, right, top, -top, near, far);  // upside down, as Direct3D has its rows
  const vec3 back = camera.eye ? *camera.eye - *camera.target : camera.from;
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glRotated(std::atan2(back.y, std::hypot(back.x, back.z)) * 180 / M_PI, 1, 0, 0);
  glRotated(std::atan2(back.x, back.z) * -180 / M_PI, 0, 1, 0);
  glTranslatef(-u.eye.x, -u.eye.y, -u.eye.z);
}

void set_lighting(const scene::Job& job) {
  const shader::Uniforms& u = job.uniforms;
  glLightModelfv(GL_LIGHT_MODEL_AMBIENT, &u.ambient.x);
  for (unsigned i = 0; i < u.light_count; ++i) {
    const shader::Light& light = u.lights[i];
    glEnable(GL_LIGHT0 + i);
    glLightfv(GL_LIGHT0 + i, GL_POSITION, &light.position.x);
    glLightfv(GL_LIGHT0 + i, GL_DIFFUSE, &light.diffuse.x);
    glLightfv(GL_LIGHT0 + i, GL_SPECULAR, &light.specular.x);
    glLightf(GL_LIGHT0 + i, GL_CONSTANT_ATTENUATION, light.attenuation.x);
    glLightf(GL_LIGHT0 + i, GL_LINEAR_ATTENUATION, light.attenuation.y);
    glLightf(GL_LIGHT0 + i, GL_QUADRATIC_ATTENUATION, light.attenuation.z);
  }
  glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT, &u.material.ambient.x);
  glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, &u.material.diffuse.x);
  glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, &u.material.specular.x);
  glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, u.material.specular.w);
}

void set_texture(const scene::Scene& scene, const scene::Job& job) {
  if (job.textures.empty()) return glDisable(GL_TEXTURE_2D);
  const scene::Texture& texture = scene.textures[job.textures[0]];
  glEnable(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture.width, texture.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, texture.texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glMatrixMode(GL_TEXTURE);
  glLoadIdentity();
  glScalef(job.object->uv_scale.x, job.object->uv_scale.y, 1);
}

void draw_object(const scene::Job& job) {
  const auto& [scale, rotate, translate] = job.object->placement;
  glTranslatef(translate.x, translate.y, translate.z);
  glRotatef(rotate.z, 0, 0, 1);
  glRotatef(rotate.y, 0, 1, 0);
  glRotatef(rotate.x, 1, 0, 0);
  glScalef(scale.x, scale.y, scale.z);
  (job.state.cull == graphics::Cull::kBack ? glEnable : glDisable)(GL_CULL_FACE);
  const scene::MeshVertex& first = job.object->mesh->vertices[0];
  glVertexPointer(3, GL_FLOAT, sizeof first, &first.position);
  glNormalPointer(GL_FLOAT, sizeof first, &first.normal);
  glTexCoordPointer(2, GL_FLOAT, sizeof first, &first.uv);
  glDrawElements(GL_TRIANGLES, job.indices.size(), GL_UNSIGNED_INT, job.indices.data());
}

std::vector<std::uint8_t> drawn_by_mesa(const std::string& file) {
  const scene::Scene scene = scene::load(file, {}, {});
  const scene::Texture& picture = scene.textures[scene::kPicture];
  std::vector<std::uint8_t> rgba(std::size_t{4} * picture.width * picture.height);
  OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, nullptr);
  REQUIRE(OSMesaMakeCurrent(context, rgba.data(), GL_UNSIGNED_BYTE, picture.width, picture.height));
  for (const GLenum feature :
       {GL_DEPTH_TEST, GL_LIGHTING, GL_NORMALIZE, GL_COLOR_SUM, GL_VERTEX_PROGRAM_TWO_SIDE}) {
    glEnable(feature);
  }
  for (const GLenum array : {GL_VERTEX_ARRAY, GL_NORMAL_ARRAY, GL_TEXTURE_COORD_ARRAY}) {
    glEnableClientState(array);
  }
  glFrontFace(GL_CW);
  glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1);
  glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, 1);
  glClearColor(scene.background.x, scene.background.y, scene.background.z, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  const scene::Plan plan = scene::plan(scene);
  for (const scene::Job& job : plan.passes.at(0)) {
    if (job.object->lighting == shader::Lighting::kPhong) {
      const GLuint program = phong_program();
      glUseProgram(program);
      glUniform1i(glGetUniformLocation(program, "lights"), job.uniforms.light_count);
      glUniform1i(glGetUniformLocation(program, "textured"), job.textures.empty() ? 0 : 1);
    }
    set_texture(scene, job);
    set_camera(scene.passes[0].camera, job.uniforms);
    set_lighting(job);
    draw_object(job);
  }
  glFinish();
  CHECK(glGetError() == GL_NO_ERROR);
  OSMesaDestroyContext(context);
  return rgba;
}

void check_against_mesa(const std::string& file) {
  const Rendered ours = Studio().draw({file});
  const std::vector<std::uint8_t> theirs = drawn_by_mesa(file);
  REQUIRE(theirs.size() == ours.image.rgba.size());
  const double pixels = ours.image.width * ours.image.height;
  double close = 0;
  for (std::size_t at = 0; at < theirs.size(); at += 4) {
    const auto apart = [&](int i) { return std::abs(theirs[at + i] - ours.image.rgba[at + i]); };
    if (std::max({apart(0), apart(1), apart(2)}) <= 2) ++close;
  }
  fmt::print("{}: {:.3f}% of pixels are within 2/255 of Mesa's\n", file, 100 * close / pixels);
  CHECK(close / pixels >= 0.995);
  CHECK(ours.count(ours.at(0, 0)) < 0.8 * pixels);  // it is not all background
}

TEST_CASE("the lit and textured examples agree with Mesa") {
  check_against_mesa(source_dir() / "examples/scenes/lit.toml");
  check_against_mesa(source_dir() / "examples/scenes/textured.toml");
}

TEST_CASE("Blinn's lighting of both sides agrees with OpenGL's own") {
  const Studio studio;
  check_against_mesa(studio.write("blinn.toml", R"(
size = [200, 150]
camera = {eye = [1, 1, 3], target = [0, 0, 0], near = 2.9}
light = [{position = [1, 1, 4], attenuation = [0.5, 0.1, 0.02]}, {from = [-1, 0, 0], colour = [0, 0.3, 0.6]}]
draw = {shape = "torus", scale = [1.2, 1.7, 0.9], rotate = [20, 30, 10], lighting = "blinn"})"));
}

}  // namespace
}  // namespace warpglass::testing
