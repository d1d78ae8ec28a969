// The textures that materials name.
#pragma once

#include "sw/scene/scene.h"

namespace warpglass::scene {

// Reads the maps of every finish. One that is missing, or is no picture, is dropped with a warning.
// Throws InputError for a picture that is damaged or too large.
void load_maps(Scene& scene, const Warn& warn);

}  // namespace warpglass::scene
