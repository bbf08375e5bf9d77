/* A ball is bowled, as a KlBody and through a layout. The settings and the layout have other data right behind them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kolari.h"

#if KOLARI_DIM == 2
#define NAMED(name) name##2D
#else
#define NAMED(name) name##3D
#endif

typedef NAMED(KlBody) Body;

enum { OTHER_DATA = 0xa5, BEHIND = 128 };

static struct {
    NAMED(KlSettings) settings;
    unsigned char behindSettings[BEHIND];
    KlLayout layout;
    unsigned char behindLayout[BEHIND];
} engine;

static void check(int result) {
    if (result == 0) return;
    fprintf(stderr, "%d: %s\n", result, klErrorText(result));
    exit(EXIT_FAILURE);
}

static double bowl(const KlLayout *layout) {
    static NAMED(KlShape) plane, ball;
    NAMED(KlScene) *scene;
    Body bodies[2];
    int step;

    plane.kind = KL_PLANE;
    ball.kind = KL_SPHERE;
    ball.size[0] = 0.5f;
    check(NAMED(klBodyInit)(&bodies[0], &plane, 0));
    check(NAMED(klBodyInit)(&bodies[1], &ball, 1));
    bodies[1].position[1] = 0.5f;
    bodies[1].velocity[0] = 3;

    check(NAMED(klDefaultSettings)(&engine.settings, sizeof engine.settings));
    engine.settings.layout = layout;
    check(NAMED(klSceneCreate)(&scene, &engine.settings));
    check(NAMED(klSceneConfigure)(scene, &engine.settings));
    for (step = 0; step < 60; step++) check(NAMED(klStep)(scene, bodies, 2, 1.0f / 60));
    NAMED(klSceneDestroy)(scene);
    return bodies[1].velocity[0];
}

int main(void) {
    KlLayout *layout = &engine.layout;
    double plain, own;
    int stray = 0, k;

    memset(&engine, OTHER_DATA, sizeof engine);
    check(klLayoutInit(layout, sizeof *layout));
    layout->stride = sizeof(Body);
    layout->position = offsetof(Body, position);
    layout->velocity = offsetof(Body, velocity);
    layout->orientation = offsetof(Body, orientation);
    layout->angularVelocity = offsetof(Body, angularVelocity);
    layout->inverseMass = offsetof(Body, inverseMass);
    layout->inverseMomentOfInertia = offsetof(Body, inverseMomentOfInertia);
    layout->shape = offsetof(Body, shape);

    plain = bowl(NULL);
    own = bowl(layout);
    for (k = 0; k < BEHIND; k++) {
        stray += (engine.behindSettings[k] != OTHER_DATA) + (engine.behindLayout[k] != OTHER_DATA);
    }
    printf("KlBody %.2f, own struct %.2f, %d stray bytes\n", plain, own, stray);
    return 0;
}
