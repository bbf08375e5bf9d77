/* The window: the rendered picture, with the contacts and the text over it. */
#include <SDL_test.h>
#include <stdlib.h>

#include "render.h"
#include "sandbox.h"

#define MARGIN 12
#define LINE_HEIGHT 14
#define NORMAL_LENGTH 0.25f
#define BRIGHT 0xffffff
#define FAINT 0xaab6cc
#define MARKED 0xffe14d

static SDL_Window *window;
static SDL_Renderer *renderer;
static SDL_Texture *texture;

static void require(int succeeded) {
    if (succeeded) return;
    fprintf(stderr, "sandbox: %s\n", SDL_GetError());
    exit(EXIT_FAILURE);
}

void openWindow(void) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
    window = SDL_CreateWindow("kolari", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, PICTURE_WIDTH, PICTURE_HEIGHT,
                              SDL_WINDOW_RESIZABLE);
    require(window != NULL);
    renderer = SDL_CreateRenderer(window, -1, 0);
    require(renderer != NULL);
    require(SDL_RenderSetLogicalSize(renderer, PICTURE_WIDTH, PICTURE_HEIGHT) == 0);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, PICTURE_WIDTH,
                                PICTURE_HEIGHT);
    require(texture != NULL);
}

void closeWindow(void) {
    SDLTest_CleanupTextDrawing();
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
}

static void useColour(Colour colour, Uint8 opacity) {
    SDL_SetRenderDrawColor(renderer, colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff, opacity);
}

/* A dot with a line from it, which shows through the bodies. */
static void drawPin(const View *view, Vector head, Vector tip) {
    const Vector seenHead = seenFrom(view, head), seenTip = seenFrom(view, tip);
    if (seenHead.z < NEAREST || seenTip.z < NEAREST) return;

    const Vector from = project(seenHead), to = project(seenTip);
    useColour(BRIGHT, 200);
    SDL_RenderDrawLineF(renderer, from.x, from.y, to.x, to.y);
    useColour(0x000000, 200);
    SDL_RenderFillRectF(renderer, &(SDL_FRect){from.x - 2, from.y - 2, 5, 5});
    useColour(MARKED, 255);
    SDL_RenderFillRectF(renderer, &(SDL_FRect){from.x - 1, from.y - 1, 3, 3});
}

static void drawContact(Vector point, Vector normal, void *view) {
    drawPin(view, point, plus(point, times(normal, NORMAL_LENGTH)));
}

static void drawPanel(SDL_Rect area) {
    useColour(0x0c1018, 190);
    SDL_RenderFillRect(renderer, &area);
}

static void drawText(int y, Colour colour, const char *text) {
    useColour(colour, 255);
    SDLTest_DrawString(renderer, MARGIN, y, text);
}

static void drawStatus(const Sandbox *sandbox) {
    const Census census = sandbox->world->census();
    char text[128];

    drawPanel((SDL_Rect){0, 0, PICTURE_WIDTH, 2 * LINE_HEIGHT});
    snprintf(text, sizeof text, "kolari   %d bodies, %d asleep   %.3f ms a step   step %ld%s", census.bodies,
             census.asleep, 1e3 * sandbox->stepSeconds, sandbox->steps, sandbox->isPaused ? "   PAUSED" : "");
    drawText(10, BRIGHT, text);

    const int current = sandbox->scene % SCENES_A_WORLD, lines = SCENES_A_WORLD + 2;
    drawPanel((SDL_Rect){0, 2 * LINE_HEIGHT, 2 * MARGIN + 14 * FONT_CHARACTER_SIZE, lines * LINE_HEIGHT + 8});
    for (int i = 0; i < SCENES_A_WORLD; i++) {
        snprintf(text, sizeof text, "%d %s", i + 1, sceneNames[sandbox->scene - current + i]);
        drawText((2 + i) * LINE_HEIGHT + 4, i == current ? MARKED : FAINT, text);
    }
    drawText(lines * LINE_HEIGHT + 4, FAINT, sandbox->world == &world2D ? "Tab: 3D" : "Tab: 2D");
    drawText((lines + 1) * LINE_HEIGHT + 4, FAINT, census.hasPlayer ? "Arrows: walk" : "Arrows: drive");
    if (census.hasPlayer) {
        snprintf(text, sizeof text, "X: jump  Z: drop through a green ledge  Pickups left: %d", census.pickups);
        drawPanel((SDL_Rect){0, PICTURE_HEIGHT - 3 * LINE_HEIGHT - 4, PICTURE_WIDTH, LINE_HEIGHT + 4});
        drawText(PICTURE_HEIGHT - 2 * LINE_HEIGHT - 8, MARKED, text);
    }

    drawPanel((SDL_Rect){0, PICTURE_HEIGHT - 2 * LINE_HEIGHT, PICTURE_WIDTH, 2 * LINE_HEIGHT});
    snprintf(text, sizeof text, "Drag a body: throw  Drag elsewhere: %s  Wheel: zoom  Space: pause  S: step  "
             "C: contacts  R: restart  Esc: quit", sandbox->world == &world2D ? "pan" : "orbit");
    drawText(PICTURE_HEIGHT - 18, FAINT, text);
}

static void saveScreenshot(const char *path) {
    int width, height;
    require(SDL_GetRendererOutputSize(renderer, &width, &height) == 0);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_BGR24);
    require(surface != NULL);
    require(SDL_RenderReadPixels(renderer, NULL, surface->format->format, surface->pixels, surface->pitch) == 0);
    require(SDL_SaveBMP(surface, path) == 0);
    SDL_FreeSurface(surface);
}

void showFrame(const Sandbox *sandbox, const char *screenshot) {
    View view = viewOf(sandbox->camera);
    Vector held, goal;

    beginPicture(view);
    sandbox->world->draw();
    require(SDL_UpdateTexture(texture, NULL, finishPicture(), PICTURE_WIDTH * sizeof(uint32_t)) == 0);
    useColour(0x000000, 255);
    SDL_RenderClear(renderer);
    SDL_RenderCopy(renderer, texture, NULL, NULL);

    if (sandbox->showsContacts) sandbox->world->visitContacts(drawContact, &view);
    if (sandbox->world->tether(&held, &goal)) drawPin(&view, held, goal);
    drawStatus(sandbox);
    if (screenshot != NULL) saveScreenshot(screenshot);
    SDL_RenderPresent(renderer);
}
