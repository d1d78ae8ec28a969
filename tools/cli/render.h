// `warpglass render`: draws an OBJ file or a scene on a chip.
#pragma once

#include "tools/cli/run.h"

namespace warpglass::cli {

// `files` holds the one input. The choices are as they were typed, or empty.
struct RenderRequest : RunRequest {
  std::string output;
  std::string size, msaa, csaa, projection, shader, cull, view;
  bool wireframe = false;
  std::vector<std::string> dumps;  // TEXTURE=FILE
  std::string shader_dir;
};

int render(const RenderRequest& request);

}  // namespace warpglass::cli
