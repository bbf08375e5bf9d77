/* Level 3: an engine's own structs in each form, and a body's own damping, gravity and rolling resistance. */

#include <string.h>

#include "hash.h"

enum { BODIES = 37, STEPS = 120, MOST_CONTACTS = 1024, SPINS = 2 * DIM - 3 };

#define TIME_STEP (1.0f / 64)

typedef NAMED(KlBody) Body;
typedef NAMED(KlScene) Scene;

/* The real members of the engine's struct. Each has a cell with room for a padded matrix of doubles. */
enum {
  POSITION, ORIENTATION, VELOCITY, SPIN, MASS, INERTIA, CENTRE, FRICTION, LINEAR_DAMPING, ANGULAR_DAMPING,
  GRAVITY_SCALE, ROLLING_RESISTANCE, CELLS
};

typedef union {
  float floats[24];
  double doubles[12];
} Cell;

typedef struct {
  Cell cells[CELLS];
  unsigned category, mask, flags;
  Shape shape;
} Own;

static Own own[BODIES];
static KlLayout layout;

static void setNumbers(Cell *cell, int first, const float *numbers, int count) {
  int k;
  for (k = 0; k < count; k++) {
    if (layout.options & KL_DOUBLES) cell->doubles[first + k] = numbers[k];
    else cell->floats[first + k] = numbers[k];
  }
}

static void drawNumbers(Cell *cell, int count, float low, float high) {
  float numbers[3];
  drawMany(numbers, count, low, high);
  setNumbers(cell, 0, numbers, count);
}

static void describe(unsigned options, int hasCentre) {
  const int cell = sizeof(Cell);
  feedAnswer(klLayoutInit(&layout, sizeof layout));
  layout.stride = sizeof(Own);
  layout.options = options;
  layout.rowStride = options & KL_DOUBLES ? 32 : 16;
  layout.position = POSITION * cell;
  layout.orientation = ORIENTATION * cell;
  layout.velocity = VELOCITY * cell;
  layout.angularVelocity = SPIN * cell;
  layout.inverseMass = MASS * cell;
  layout.inverseMomentOfInertia = INERTIA * cell;
  layout.centerOfMass = hasCentre ? CENTRE * cell : -1;
  layout.friction = FRICTION * cell;
  layout.linearDamping = LINEAR_DAMPING * cell;
  layout.angularDamping = ANGULAR_DAMPING * cell;
  layout.gravityScale = GRAVITY_SCALE * cell;
  layout.rollingResistance = ROLLING_RESISTANCE * cell;
  layout.category = offsetof(Own, category);
  layout.ignore = offsetof(Own, mask);
  layout.flags = offsetof(Own, flags);
  layout.shape = offsetof(Own, shape);
}

/* The ground is unturned. Other matrices are near a rotation, as an engine's are. */
static void drawOrientation(Cell *cell, int isGround) {
  static const float unturned[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  static const float turned[3][3] = {{0.6f, 0.8f, 0}, {-0.48f, 0.36f, 0.8f}, {0.64f, -0.48f, 0.6f}};
  float turn[4] = {DIM == 3, 0, 0, 0};
  int row;
  if (layout.options & KL_MATRIX) {
    for (row = 0; row < SPINS; row++) setNumbers(cell, 4 * row, (isGround ? unturned : turned)[row], DIM);
  } else {
    if (!isGround) drawTurn(turn);
    setNumbers(cell, 0, turn, DIM == 3 ? 4 : 1);
  }
}

/* The numbers serve as an inertia or as its inverse. Now and then an axis is locked. */
static void drawInertia(Cell *cell) {
  float matrix[3][3];
  int i, j;
  for (i = 0; i < SPINS; i++) {
    for (j = 0; j < i; j++) matrix[i][j] = matrix[j][i] = draw(-0.125f, 0.125f);
    matrix[i][i] = drawBelow(8) ? draw(0.5f, 2) : 0;
  }
  for (i = 0; i < SPINS; i++) setNumbers(cell, 4 * i, matrix[i], SPINS);
}

static void drawOwn(Own *body, int index) {
  Cell *cells = body->cells;
  float position[3] = {0, 0, 0};
  memset(body, 0, sizeof *body);
  beginCase();
  drawShape(&body->shape, index == 0 ? KL_PLANE : drawConvexKind());
  drawOrientation(&cells[ORIENTATION], index == 0);
  drawNumbers(&cells[FRICTION], 1, 0.25f, 1);
  body->category = index == 0 ? 7 : 1u << drawBelow(3);
  body->mask = layout.options & KL_MASK ? 1u + (unsigned)drawBelow(7) : 0;
  if (index == 0) return;

  position[0] = (float)(index % 6 - 3) * 1.5f;
  position[1] = (float)(index / 6) * 1.5f + 1.5f;
  setNumbers(&cells[POSITION], 0, position, DIM);
  drawNumbers(&cells[VELOCITY], DIM, -1, 1);
  drawNumbers(&cells[SPIN], SPINS, -2, 2);
  drawNumbers(&cells[MASS], 1, 0.5f, 2);
  drawInertia(&cells[INERTIA]);
  drawNumbers(&cells[CENTRE], DIM, -0.125f, 0.125f);
  drawNumbers(&cells[LINEAR_DAMPING], 1, 0, 0.5f);
  drawNumbers(&cells[ANGULAR_DAMPING], 1, 0, 1);
  drawNumbers(&cells[GRAVITY_SCALE], 1, 0.5f, 2);
  drawNumbers(&cells[ROLLING_RESISTANCE], 1, 0, 0.125f);
  body->flags = index % 9 == 0 ? KL_SENSOR : 0;
}

static Scene *createScene(const KlLayout *chosen) {
  NAMED(KlSettings) settings;
  Scene *scene;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  settings.layout = chosen;
  settings.linearDamping = 0.125f;
  settings.angularDamping = 0.25f;
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  return scene;
}

static void feedFilteredRay(const Scene *scene) {
  static KlIgnore ignore;
  float origin[DIM], direction[DIM];
  Hit hit;
  drawMany(origin, DIM, 0.5f, 3);
  drawMany(direction, DIM, -1, 0.5f);
  ignore.body = &own[drawBelow(BODIES)];
  ignore.category = (unsigned)drawBelow(3);
  ignore.flags = drawBelow(2) ? KL_SENSOR : 0;
  if (feedAnswer(NAMED(klSceneRayCast)(scene, own, BODIES, origin, direction, 20, &ignore, &hit))) feed(&hit, sizeof hit);
}

static void takeStages(Scene *scene) {
  static NAMED(KlContact) contacts[MOST_CONTACTS];
  int count = feedAnswer(NAMED(klFindContacts)(scene, own, BODIES, 0.125f, contacts, MOST_CONTACTS));
  if (count > MOST_CONTACTS) feedAnswer(KL_ERROR_LIMIT);
  feedAnswer(NAMED(klResolveContacts)(scene, own, BODIES, contacts, count, TIME_STEP));
  feedAnswer(NAMED(klIntegrate)(scene, own, BODIES, TIME_STEP));
}

static void hashForm(const char *topic, unsigned options, int hasCentre) {
  Scene *scene;
  int step, i;
  describe(options, hasCentre);
  scene = createScene(&layout);
  for (i = 0; i < BODIES; i++) drawOwn(&own[i], i);
  for (step = 0; step < STEPS; step++) {
    float impulse[DIM], point[DIM];
    beginCase();
    drawMany(impulse, DIM, -1, 1);
    drawMany(point, DIM, -2, 2);
    feedAnswer(NAMED(klSceneApplyImpulse)(scene, own, BODIES, drawBelow(BODIES), impulse, point));
    if (step >= STEPS - 20) takeStages(scene);
    else if (feedAnswer(NAMED(klStep)(scene, own, BODIES, TIME_STEP))) feedAnswer(KL_ERROR_RANGE);
    for (i = 0; i < BODIES; i++) feed(own[i].cells, MASS * sizeof(Cell));
    feedFilteredRay(scene);
  }
  NAMED(klSceneDestroy)(scene);
  destroyShapes();
  report(topic, DIM);
}

/* Ready-made bodies with the same members, which take blows. */
static void hashBlows(void) {
  static Body bodies[BODIES];
  Scene *scene = createScene(NULL);
  int step, i;
  for (i = 0; i < BODIES; i++) {
    Shape shape;
    beginCase();
    drawShape(&shape, i == 0 ? KL_PLANE : drawConvexKind());
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, i == 0 ? 0.0f : 1.0f));
    if (i == 0) continue;
    bodies[i].position[0] = (float)(i - BODIES / 2) * 1.25f;
    bodies[i].position[1] = 1.5f;
    bodies[i].linearDamping = draw(0, 1);
    bodies[i].angularDamping = draw(0, 1);
    bodies[i].gravityScale = draw(-0.5f, 2);
    bodies[i].rollingResistance = draw(0, 0.125f);
    bodies[i].flags = i % 2 ? KL_SCALE_GRAVITY : 0;
  }
  for (step = 0; step < STEPS; step++) {
    Body *struck = &bodies[drawBelow(BODIES)];
    float impulse[DIM];
    drawMany(impulse, DIM, -0.125f, 0.125f);
    feedAnswer(NAMED(klApplyImpulse)(struck, impulse, bodies[BODIES / 2].position));
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, TIME_STEP));
    feedAnswer(NAMED(klSceneContacts)(scene, NULL, 0));
    for (i = 0; i < BODIES; i++) feed(&bodies[i], offsetof(Body, inverseMass));
  }
  NAMED(klSceneDestroy)(scene);
  destroyShapes();
  report("damping and blows", DIM);
}

void NAMED(hashLayouts)(void) {
  hashBlows();
  hashForm("masks", KL_MASK, 0);
  hashForm("doubles", KL_DOUBLES, 0);
  hashForm("momenta off centre", KL_MOMENTA | KL_MATRIX, 1);
  hashForm("masses in doubles", KL_DOUBLES | KL_MASS | KL_MOMENTA | KL_MATRIX | (DIM == 3 ? KL_TRANSPOSED : 0), 1);
}
