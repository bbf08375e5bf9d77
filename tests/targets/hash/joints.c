/* Joints of every kind, in trees, loops and nets that fall on the ground. */

#include "hash.h"

/* The copies of a tree fill some SIMD vectors, and leave one partly empty. */
enum { COPIES = 11, LIMBS = 6, BODIES = 1 + COPIES * LIMBS, MOST_JOINTS = 3 * BODIES, STEPS = 150 };

static NAMED(KlBody) bodies[BODIES];
static NAMED(KlJoint) joints[MOST_JOINTS];
static NAMED(KlJointState) states[MOST_JOINTS];

/* Opens an axis in one of the ways that make different rows. */
static void drive(KlAxis *axis, int way) {
  if (axis->lower == axis->upper) return;
  if (way & 1) {
    axis->lower = draw(-1, -0.125f);
    axis->upper = draw(0.125f, 1);
  }
  if (way & 2) {
    axis->hertz = draw(1, 4);
    axis->dampingRatio = draw(0, 1);
  }
  if (way & 4) {
    axis->speed = draw(-1, 1);
    axis->maxMotorForce = draw(0.125f, 1);
  }
}

static void join(NAMED(KlJoint) *joint, const NAMED(KlScene) *scene, int first, int second, int way) {
  const float *from = bodies[first].position, *to = bodies[second].position;
  int kind = KL_HINGE + way % 7, k;
  float axis[DIM];
  drawMany(axis, DIM, 0.125f, 1);
#if DIM == 2
  feedAnswer(klJointInit2D(joint, kind, scene, bodies, BODIES, first, second, kind == KL_ROD ? from : to, to, axis));
#else
  feedAnswer(klJointInit3D(joint, kind, scene, bodies, BODIES, first, second, kind == KL_ROD ? from : to, to, axis, 0));
#endif
  for (k = 0; k < DIM; k++) drive(&joint->slide[k], way | 1);
  for (k = 0; k < 2 * DIM - 3; k++) drive(&joint->turn[k], way);
  joint->breakForce = second % 5 == 0 ? 8.0f : 0.0f;
}

/* Half the limbs get `loops` more joints within their tree, and one fewer to the tree before. */
static void hashMachines(const char *topic, int loops) {
  NAMED(KlSettings) settings;
  NAMED(KlScene) *scene;
  Shape shape;
  int count = 0, i, k;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  for (i = 0; i < BODIES; i++) {
    int copy = (i - 1) / LIMBS, limb = (i - 1) % LIMBS;
    beginCase();
    drawShape(&shape, i == 0 ? KL_PLANE : i % 2 ? KL_BOX : KL_CAPSULE);
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, i == 0 ? 0.0f : 1.0f));
    if (i == 0) continue;
    bodies[i].position[0] = (float)(4 * copy + 2 * (limb % 2));
    bodies[i].position[1] = (float)(2 + 2 * (limb / 2));
    drawTurn((float *)&bodies[i].orientation);
    drawMany(bodies[i].velocity, DIM, -1, 1);
    if (limb > 0) join(&joints[count++], scene, i - limb + (limb - 1) / 2, i, 2 * limb);
    for (k = 0; k < loops && limb > 2; k++) {
      join(&joints[count++], scene, i - 1 - k, i, 7 * k + limb);
      if (copy > 0 && k > 0) join(&joints[count++], scene, i - LIMBS, i, 9);
    }
  }
  feed(joints, (size_t)count * sizeof *joints);
  for (i = 0; i < STEPS; i++) {
    feedAnswer(NAMED(klSceneSetJoints)(scene, joints, count - i / 50));
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, i % 16 == 5 ? 1.0f / 1024 : 1.0f / 64));
    feed(states, (size_t)feedAnswer(NAMED(klSceneJointStates)(scene, states, MOST_JOINTS)) * sizeof *states);
    for (k = 0; k < BODIES; k++) {
      feed(bodies[k].position, sizeof bodies[k].position);
      feed(&bodies[k].orientation, sizeof bodies[k].orientation);
    }
  }
  NAMED(klSceneDestroy)(scene);
  destroyShapes();
  report(topic, DIM);
}

void NAMED(hashJoints)(void) {
  hashMachines("trees of joints", 0);
  hashMachines("loops of joints", 1);
  hashMachines("a net of joints", 2);
}
