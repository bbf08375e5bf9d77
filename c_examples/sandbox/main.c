/* The options, and the loop. sandbox.h tells what is where. */
#include <stdlib.h>
#include <string.h>

#include "../common/options.h"
#include "sandbox.h"

#define FIRST_SCENE 2
#define MOST_STEPS_A_FRAME 4 /* beyond this a slow machine runs in slow motion */

typedef struct {
    int scene, showsContacts;
    long frames; /* 0 to play */
    const char *screenshot;
} Arguments;

static void exitWithUsage(int status) {
    FILE *to = status == EXIT_SUCCESS ? stdout : stderr;
    fprintf(to, "usage: sandbox [OPTION]...\n  --scene NAME       one of");
    for (int i = 0; i < SCENE_COUNT; i++) fprintf(to, " %s", sceneNames[i]);
    fprintf(to, "\n  --contacts         start with the contacts shown\n"
                "  --frames N         take N steps unattended, show the last and quit\n"
                "  --screenshot FILE  save the last frame as a BMP file\n");
    exit(status);
}

static int sceneNamed(const char *name) {
    for (int i = 0; i < SCENE_COUNT; i++) {
        if (strcmp(name, sceneNames[i]) == 0) return i;
    }
    fprintf(stderr, "there is no scene \"%s\"\n", name);
    exitWithUsage(2);
    return 0;
}

static Arguments parseArguments(int argc, char **argv) {
    Arguments arguments = {.scene = FIRST_SCENE};

    for (int i = 1; i < argc; i++) {
        const char *option = argv[i];
        const int hasValue = i + 1 < argc;

        if (strcmp(option, "--scene") == 0 && hasValue) {
            arguments.scene = sceneNamed(argv[++i]);
        } else if (strcmp(option, "--frames") == 0 && hasValue) {
            arguments.frames = (long)wholeNumber(option, argv[++i], 1, 1e9);
        } else if (strcmp(option, "--screenshot") == 0 && hasValue) {
            arguments.screenshot = argv[++i];
        } else if (strcmp(option, "--contacts") == 0) {
            arguments.showsContacts = 1;
        } else if (strcmp(option, "--help") == 0) {
            exitWithUsage(EXIT_SUCCESS);
        } else {
            fprintf(stderr, "%s is not an option, or lacks its value\n", option);
            exitWithUsage(2);
        }
    }
    return arguments;
}

/* Every step is of the same length, and the clock says how many are due. */
static void play(Sandbox *sandbox) {
    const Uint64 ticksAStep = SDL_GetPerformanceFrequency() / STEPS_A_SECOND;
    Uint64 reached = SDL_GetPerformanceCounter();

    while (!sandbox->hasQuit) {
        const Uint64 due = (SDL_GetPerformanceCounter() - reached) / ticksAStep;
        SDL_Event event;

        if (due == 0) {
            SDL_Delay(1);
            continue;
        }
        reached += due * ticksAStep;
        while (SDL_PollEvent(&event)) handleEvent(sandbox, &event);
        for (Uint64 i = 0; i < SDL_min(due, MOST_STEPS_A_FRAME) && !sandbox->isPaused; i++) takeStep(sandbox);
        showFrame(sandbox, NULL);
    }
}

int main(int argc, char **argv) {
    const Arguments arguments = parseArguments(argc, argv);
    Sandbox sandbox = {.showsContacts = arguments.showsContacts};

    openWindow();
    openScene(&sandbox, arguments.scene);
    if (arguments.frames == 0) play(&sandbox);
    for (long frame = 0; frame < arguments.frames; frame++) takeStep(&sandbox);
    showFrame(&sandbox, arguments.screenshot);

    const Census census = sandbox.world->census();
    printf("%s: %ld steps, %d bodies, %d asleep\n", sceneNames[sandbox.scene], sandbox.steps, census.bodies,
           census.asleep);
    sandbox.world->unload();
    closeWindow();
    return EXIT_SUCCESS;
}
