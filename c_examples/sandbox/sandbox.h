/*
 * A window in which to play with kolari. The first four lines are the files that show how to use it.
 *
 *   world.c                   steps, picks and drags
 *   stage.c                   makes bodies, hulls, compounds, meshes and joints
 *   scenes2d.c, scenes3d.c    the scenes, with ragdoll.c, car.c and wrecking_ball.c for those that have joints
 *   player.c, course.c        a character, and the course that it walks
 *   main.c, controls.c        the options and the loop; the keys and the mouse
 *   window.c                  shows the picture, the contacts and the text
 *   model.c, render.c         turn shapes into triangles, and triangles into pixels
 */
#ifndef SANDBOX_H
#define SANDBOX_H

#include <SDL.h>

#include "world.h"

#define SCENE_COUNT (2 * SCENES_A_WORLD)

typedef struct {
    const World *world;
    int scene; /* the 3D ones come first */
    Camera camera;
    int isPaused, showsContacts, isOrbiting, hasQuit;
    long steps;
    double stepSeconds; /* an average of the latest */
} Sandbox;

/* ---- controls.c ---- */

extern const char *const sceneNames[SCENE_COUNT];

void openScene(Sandbox *sandbox, int scene);
void takeStep(Sandbox *sandbox);
void handleEvent(Sandbox *sandbox, const SDL_Event *event);

/* ---- window.c. Each ends the program if SDL fails ---- */

void openWindow(void);

/* Also saves the frame as a BMP file, unless screenshot is null. */
void showFrame(const Sandbox *sandbox, const char *screenshot);

void closeWindow(void);

#endif
