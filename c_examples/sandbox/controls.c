/* What the keys and the mouse do. */
#include <time.h>

#include "sandbox.h"

#define RADIANS_A_PIXEL 0.006f
#define STEPS_AVERAGED 30

const char *const sceneNames[SCENE_COUNT] = {
    "room3d", "pyramid3d", "shapes3d", "level3d", "ragdolls3d", "car3d", "wrecking3d", "walk3d",
    "room2d", "pyramid2d", "shapes2d", "level2d", "ragdolls2d", "car2d", "wrecking2d", "platformer2d",
};

void openScene(Sandbox *sandbox, int scene) {
    if (sandbox->world != NULL) sandbox->world->unload();
    sandbox->world = scene < SCENES_A_WORLD ? &world3D : &world2D;
    sandbox->scene = scene;
    sandbox->camera = sandbox->world->load(scene % SCENES_A_WORLD);
    sandbox->steps = 0;
    sandbox->stepSeconds = 0;
}

static Pad readPad(void) {
    const Uint8 *isDown = SDL_GetKeyboardState(NULL);
    const int up = isDown[SDL_SCANCODE_UP] - isDown[SDL_SCANCODE_DOWN];
    const int right = isDown[SDL_SCANCODE_RIGHT] - isDown[SDL_SCANCODE_LEFT];
    return (Pad){up, right, isDown[SDL_SCANCODE_X], isDown[SDL_SCANCODE_Z]};
}

void takeStep(Sandbox *sandbox) {
    const Pad pad = readPad();
    /* A 2D car is seen from the side, so right is forward. */
    sandbox->world->drive(sandbox->world == &world2D ? pad.right : pad.up, -pad.right);
    const clock_t start = clock();
    sandbox->world->step();
    sandbox->world->play(pad, &sandbox->camera);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    sandbox->steps++;
    sandbox->stepSeconds += (seconds - sandbox->stepSeconds) / SDL_min(sandbox->steps, STEPS_AVERAGED);
}

static void pressKey(Sandbox *sandbox, SDL_Keycode key) {
    const Camera camera = sandbox->camera;
    const int firstOfWorld = sandbox->scene - sandbox->scene % SCENES_A_WORLD;

    if (key >= SDLK_1 && key < SDLK_1 + SCENES_A_WORLD) openScene(sandbox, firstOfWorld + key - SDLK_1);
    switch (key) {
    case SDLK_TAB: openScene(sandbox, (sandbox->scene + SCENES_A_WORLD) % SCENE_COUNT); break;
    case SDLK_SPACE: sandbox->isPaused = !sandbox->isPaused; break;
    case SDLK_c: sandbox->showsContacts = !sandbox->showsContacts; break;
    case SDLK_ESCAPE: sandbox->hasQuit = 1; break;
    case SDLK_s:
        sandbox->isPaused = 1;
        takeStep(sandbox);
        break;
    case SDLK_r:
        openScene(sandbox, sandbox->scene);
        if (!sandbox->world->census().hasPlayer) sandbox->camera = camera;
        break;
    }
}

/* A 2D scene is always seen from the front, so there the camera slides instead. */
static void moveCamera(Sandbox *sandbox, int right, int down) {
    Camera *camera = &sandbox->camera;

    if (sandbox->world == &world2D) {
        camera->target = plus(camera->target, times(vector(-right, down, 0), camera->distance / FOCAL_LENGTH));
    } else {
        camera->yaw -= RADIANS_A_PIXEL * right;
        /* Only a camera in the first person can look up without going under the ground. */
        camera->pitch = clamp(camera->pitch + RADIANS_A_PIXEL * down, camera->distance == 0 ? -1.5f : 0.02f, 1.5f);
    }
}

void handleEvent(Sandbox *sandbox, const SDL_Event *event) {
    const World *world = sandbox->world;
    const View view = viewOf(sandbox->camera);

    switch (event->type) {
    case SDL_QUIT: sandbox->hasQuit = 1; break;
    case SDL_KEYDOWN:
        if (!event->key.repeat || event->key.keysym.sym == SDLK_s) pressKey(sandbox, event->key.keysym.sym);
        break;
    case SDL_MOUSEBUTTONDOWN:
        sandbox->isOrbiting = event->button.button != SDL_BUTTON_LEFT ||
                              !world->grab(rayThrough(&view, event->button.x, event->button.y));
        break;
    case SDL_MOUSEBUTTONUP:
        sandbox->isOrbiting = 0;
        if (event->button.button == SDL_BUTTON_LEFT) world->release();
        break;
    case SDL_MOUSEMOTION:
        if (sandbox->isOrbiting) {
            moveCamera(sandbox, event->motion.xrel, event->motion.yrel);
        } else if (event->motion.state & SDL_BUTTON_LMASK) {
            world->drag(rayThrough(&view, event->motion.x, event->motion.y));
        }
        break;
    case SDL_MOUSEWHEEL:
        sandbox->camera.distance = clamp(sandbox->camera.distance * powf(0.9f, event->wheel.y), 3, 70);
        break;
    }
}
