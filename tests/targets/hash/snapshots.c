/* The bytes of snapshots, and a heap that rolls back. */

#include <string.h>

#include "hash.h"

enum { BODIES = 45, JOINTS = 3, FRAMES = 160, DEPTH = 4, CAPACITY = 1 << 18 };

typedef NAMED(KlBody) Body;
typedef NAMED(KlScene) Scene;

static Body bodies[BODIES], savedBodies[BODIES];
static NAMED(KlJoint) joints[JOINTS];
static unsigned char saved[CAPACITY], straight[CAPACITY], replayed[CAPACITY];

/* Every fourth body lies apart from the heap, and falls asleep. */
static void drawBodies(void) {
  Shape shape;
  int i;
  for (i = 0; i < BODIES; i++) {
    beginCase();
    drawShape(&shape, i == 0 ? KL_MESH : i == 1 ? KL_PLANE : i % 4 == 2 ? KL_BOX : i % 8 == 3 ? KL_COMPOUND : drawConvexKind());
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, i < 2 ? 0.0f : 1.0f));
    bodies[i].id = i % 5 ? (unsigned)i : 0;
    if (i == 1) bodies[i].position[1] = -2;
    if (i < 2) continue;
    drawMany(bodies[i].position, DIM, -2, 2);
    bodies[i].position[1] = (float)(2 + i / 4);
    if (i % 4 == 2) bodies[i].position[0] = (float)(16 + i), bodies[i].position[1] = -1;
    bodies[i].rollingResistance = i % 3 ? 0.0f : 0.125f;
    bodies[i].flags = i == 7 ? KL_SENSOR : i == 9 ? KL_ONE_WAY : 0;
  }
}

static Scene *createScene(void) {
  NAMED(KlSettings) settings;
  Scene *scene;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  return scene;
}

static void join(const Scene *scene) {
  int i;
  for (i = 0; i < JOINTS; i++) {
    const float *anchor = bodies[4 * i + 4].position;
#if DIM == 2
    feedAnswer(klJointInit2D(&joints[i], KL_HINGE + i, scene, bodies, BODIES, 4 * i + 4, 4 * i + 5, anchor, 0, 0));
#else
    feedAnswer(klJointInit3D(&joints[i], KL_HINGE + i, scene, bodies, BODIES, 4 * i + 4, 4 * i + 5, anchor, 0, 0, 0));
#endif
  }
  joints[0].breakForce = 4;
}

static int save(Scene *scene, unsigned char *buffer) {
  int size = feedAnswer(NAMED(klSceneSave)(scene, bodies, BODIES, buffer, CAPACITY));
  if (size > CAPACITY) feedAnswer(KL_ERROR_LIMIT);
  feed(buffer, (size_t)size);
  return size;
}

/* Plays some frames, and saves. */
static int play(Scene *scene, unsigned char *buffer) {
  int frame;
  for (frame = 0; frame < DEPTH; frame++) feedAnswer(NAMED(klStep)(scene, bodies, BODIES, 1.0f / 64));
  return save(scene, buffer);
}

void NAMED(hashSnapshots)(void) {
  Scene *scenes[2];
  int round, size;
  drawBodies();
  for (round = 0; round < 2; round++) {
    scenes[round] = createScene();
    join(scenes[round]);
    feedAnswer(NAMED(klSceneSetJoints)(scenes[round], joints, JOINTS));
  }
  /* The scenes take turns: one plays straight, and the other loads its save and plays the same frames. */
  for (round = 0; round < FRAMES / DEPTH; round++) {
    Body *edited = &bodies[3 + 2 * drawBelow(BODIES / 2 - 1)];
    if (round % 4 == 0) drawShape(&edited->shape, drawConvexKind());
    drawMany(edited->velocity, DIM, -1, 1);
    memcpy(savedBodies, bodies, sizeof bodies);
    size = save(scenes[round % 2], saved);
    play(scenes[round % 2], straight);

    memcpy(bodies, savedBodies, sizeof bodies);
    feedAnswer(NAMED(klSceneLoad)(scenes[1 - round % 2], bodies, BODIES, saved, size));
    size = play(scenes[1 - round % 2], replayed);
    if (memcmp(straight, replayed, (size_t)size) != 0) feedAnswer(KL_ERROR_SNAPSHOT);
  }
  for (round = 0; round < 2; round++) NAMED(klSceneDestroy)(scenes[round]);
  destroyShapes();
  report("snapshots", DIM);
}
