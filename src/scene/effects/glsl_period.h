#ifndef SCENE_EFFECTS_GLSL_PERIOD_H
#define SCENE_EFFECTS_GLSL_PERIOD_H

#include "scene/effects/glsl.h"

/* The seconds of `time` after which the shader surely repeats itself, or 0 if that is not known. */
double glsl_period(const struct glsl *glsl);

#endif
