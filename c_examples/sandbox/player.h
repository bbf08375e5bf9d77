/* The scenes that have a character: a platformer in 2D, and the same course in the first person in 3D. */
#ifndef PLAYER_H
#define PLAYER_H

#include "stage.h"

#define LEDGE_CATEGORY 2 /* the bit of the one-way ledges, which the player ignores to drop through them */

/* ---- player.c. The stage need not have a player ---- */

void KL(addPlayer)(Stage *stage, Vector feet);

/* Call it after each step. The camera follows, and in 3D says which way is forward. */
void KL(movePlayer)(Stage *stage, Pad pad, Camera *camera);

/* ---- course.c ---- */

/* Adds to a stage that has its ground, and returns the camera that suits it. */
Camera KL(addCourse)(Stage *stage);

/* Call it before each step. */
void KL(workLift)(Stage *stage);

#endif
