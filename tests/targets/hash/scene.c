/* Level 3: batches of pairs, and heaps that fall on the ground. */

#include "hash.h"

/* Neither the bodies nor the pairs fill whole SIMD vectors. */
enum { BODIES = 101, PAIRS = 1003, STEPS = 150, MOST_CONTACTS = 4096 };

#define TIME_STEP (1.0f / 64)

typedef NAMED(KlBody) Body;
typedef NAMED(KlScene) Scene;

static Body bodies[BODIES];
static NAMED(KlContact) contacts[MOST_CONTACTS];

static Scene *createScene(unsigned flags) {
  NAMED(KlSettings) settings;
  Scene *scene;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  settings.flags = flags;
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  return scene;
}

static void drawBody(Body *body, int kind) {
  Shape shape;
  int isGround = kind == KL_PLANE || kind == KL_MESH;
  drawShape(&shape, kind);
  feedAnswer(NAMED(klBodyInit)(body, &shape, isGround ? 0.0f : 1.0f));
  if (isGround) return;
  drawMany(body->position, DIM, -1, 1);
  drawTurn((float *)&body->orientation);
  drawMany(body->velocity, DIM, -1, 1);
  body->friction = draw(0, 1);
  body->restitution = draw(0, 0.5f);
}

/* Mostly balls and boxes, which go through the SIMD kernels. */
static void drawBodies(int ground) {
  int i;
  drawBody(&bodies[0], ground);
  for (i = 1; i < BODIES; i++) {
    beginCase();
    drawBody(&bodies[i], i % 16 == 0 ? KL_COMPOUND : i % 4 == 0 ? drawConvexKind() : i % 4 == 1 ? KL_SPHERE : KL_BOX);
  }
}

static void hashPairs(void) {
  static int pairs[PAIRS][2];
  static Manifold manifolds[PAIRS];
  Scene *scene = createScene(0);
  int round, i;
  for (round = 0; round < 8; round++) {
    drawBodies(round % 2 ? KL_MESH : KL_PLANE);
    for (i = 0; i < PAIRS; i++) {
      pairs[i][0] = drawBelow(BODIES);
      pairs[i][1] = (pairs[i][0] + 1 + drawBelow(BODIES - 1)) % BODIES;
    }
    feedAnswer(NAMED(klCollidePairs)(scene, bodies, BODIES, pairs[0], PAIRS, 0.125f, manifolds));
    feed(manifolds, sizeof manifolds);
    destroyShapes();
  }
  NAMED(klSceneDestroy)(scene);
  report("pairs", DIM);
}

static Scene *createHeap(int ground, unsigned flags) {
  int i;
  drawBodies(ground);
  for (i = 1; i < BODIES; i++) {
    bodies[i].position[0] = (float)(i % 7 - 3) * 1.5f;
    bodies[i].position[1] = (float)(i / 7) * 1.5f + 1;
  }
  return createScene(flags);
}

static void destroyHeap(Scene *scene) {
  NAMED(klSceneDestroy)(scene);
  destroyShapes();
}

/* Feeds the members that a step writes. The rest of a body holds a pointer. */
static void feedMotion(void) {
  int i;
  for (i = 0; i < BODIES; i++) feed(&bodies[i], offsetof(Body, inverseMass));
}

static void feedContacts(int count) {
  if (feedAnswer(count) > MOST_CONTACTS) feedAnswer(KL_ERROR_LIMIT);
  feed(contacts, sizeof contacts[0] * count);
}

static void feedSceneQueries(const Scene *scene) {
  float origin[DIM], direction[DIM], turn[4];
  int found[BODIES], count;
  Shape shape;
  Hit hit;
  beginCase();
  drawMany(origin, DIM, -4, 4);
  drawMany(direction, DIM, -1, 1);
  drawTurn(turn);
  drawShape(&shape, drawConvexKind());
  if (feedAnswer(NAMED(klSceneRayCast)(scene, bodies, BODIES, origin, direction, 20, NULL, &hit))) feed(&hit, sizeof hit);
  if (feedAnswer(NAMED(klSceneSweep)(scene, bodies, BODIES, &shape, origin, TURN(turn), direction, 20, NULL, &hit)))
    feed(&hit, sizeof hit);
  count = feedAnswer(NAMED(klSceneOverlap)(scene, bodies, BODIES, &shape, origin, TURN(turn), NULL, found, BODIES));
  feed(found, sizeof found[0] * count);
}

static void hashSteps(const char *topic, int ground) {
  static KlEvent events[2 * MOST_CONTACTS];
  Scene *scene = createHeap(ground, 0);
  int step;
  for (step = 0; step < STEPS; step++) {
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, TIME_STEP));
    feedMotion();
    feedContacts(NAMED(klSceneContacts)(scene, contacts, MOST_CONTACTS));
    feed(events, sizeof events[0] * feedAnswer(NAMED(klSceneEvents)(scene, events, 2 * MOST_CONTACTS)));
    feedSceneQueries(scene);
  }
  destroyHeap(scene);
  report(topic, DIM);
}

/* Uneven steps, sensors, and bodies that are shot at the ground. The scene is told of each. */
static void hashPlay(void) {
  static KlEvent events[2 * MOST_CONTACTS];
  Scene *scene = createHeap(KL_MESH, KL_TOLD_CHANGES);
  int step;
  for (step = 1; step < BODIES; step += 10) bodies[step].flags = KL_SENSOR;
  for (step = 0; step < STEPS; step++) {
    int shot = 1 + drawBelow(BODIES - 1);
    drawMany(bodies[shot].velocity, DIM, -40, 10);
    drawMany((float *)&bodies[shot].angularVelocity, 2 * DIM - 3, -40, 40);
    feedAnswer(NAMED(klSceneChanged)(scene, &shot, 1));
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, step % 3 ? draw(0.5f, 2) * TIME_STEP : TIME_STEP / 1024));
    feedMotion();
    feedContacts(NAMED(klSceneContacts)(scene, contacts, MOST_CONTACTS));
    feed(events, sizeof events[0] * feedAnswer(NAMED(klSceneEvents)(scene, events, 2 * MOST_CONTACTS)));
  }
  destroyHeap(scene);
  report("uneven steps with fast bodies", DIM);
}

/* Leaves out some contacts, and makes a belt of the others. */
static void decide(const NAMED(KlContact) *contact, NAMED(KlContactRule) *rule, void *user) {
  (void)user;
  feed(contact, sizeof *contact);
  if ((contact->bodies[0] + contact->bodies[1]) % 5 == 0) rule->enabled = 0;
  rule->surfaceVelocity[0] = 1.0f / 64;
}

/* A clock of 64 ticks a second, on a floor of flush tiles, with every rule that a body or a scene may have. */
static void hashRules(const char *topic, float contactHertz) {
  Scene *scene = createHeap(KL_PLANE, 0);
  NAMED(KlSettings) settings;
  Shape tile = {0};
  int step, i;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  settings.unitsPerSecond = 64;
  settings.gravity[1] = -10.0f / 4096;
  settings.bounceThreshold = 1.0f / 128;
  settings.contactHertz = contactHertz;
  settings.frictionMix = KL_MIX_AVERAGE;
  settings.restitutionMix = KL_MIX_PRODUCT;
  settings.contactHook = decide;
  feedAnswer(NAMED(klSceneConfigure)(scene, &settings));
  tile.kind = KL_BOX;
  for (i = 0; i < DIM; i++) tile.size[i] = i == 1 ? 0.25f : i == 0 ? 1 : 8;
  for (i = 1; i < BODIES; i++) {
    drawMany(bodies[i].velocity, DIM, 0, 0);
    drawMany((float *)&bodies[i].angularVelocity, 2 * DIM - 3, 0, 0);
    if (i < 7) {
      feedAnswer(NAMED(klBodyInit)(&bodies[i], &tile, 0));
      bodies[i].position[0] = (float)(2 * i - 7);
    }
    bodies[i].flags = i % 4 == 0 ? KL_HOOK : i % 5 == 0 ? KL_ONE_WAY : 0;
    if (i % 3 == 0) bodies[i].rollingResistance = draw(0, 0.125f);
  }
  for (step = 0; step < STEPS; step++) {
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, 1));
    feedMotion();
    feedContacts(NAMED(klSceneContacts)(scene, contacts, MOST_CONTACTS));
  }
  destroyHeap(scene);
  report(topic, DIM);
}

static void hashStages(void) {
  Scene *scene = createHeap(KL_PLANE, 0);
  int step;
  for (step = 0; step < STEPS; step++) {
    int count = NAMED(klFindContacts)(scene, bodies, BODIES, 0.125f, contacts, MOST_CONTACTS);
    feedContacts(count);
    feedAnswer(NAMED(klResolveContacts)(scene, bodies, BODIES, contacts, count, TIME_STEP));
    feedAnswer(NAMED(klIntegrate)(scene, bodies, BODIES, TIME_STEP));
    feedMotion();
  }
  destroyHeap(scene);
  report("stages", DIM);
}

void NAMED(hashScene)(void) {
  hashPairs();
  hashSteps("steps on a plane", KL_PLANE);
  hashSteps("steps on a mesh", KL_MESH);
  hashPlay();
  hashRules("rules", 0);
  hashRules("rules, soft", 0.25f);
  hashStages();
}
