/* A small software renderer with a depth buffer and a shadow map, so that the sandbox needs no graphics driver. */
#ifndef RENDER_H
#define RENDER_H

#include <stdint.h>

#include "../common/svg.h"
#include "camera.h"
#include "model.h"

void beginPicture(View view);
void drawModel(const Model *model, Pose pose, Colour colour, int castsShadow);

/* Lights what was drawn. Returns its rows of 0xRRGGBB, from the top, which last until the next picture. */
const uint32_t *finishPicture(void);

#endif
