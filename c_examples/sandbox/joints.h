/* Scenes whose bodies are joined. Each adds to a stage that has its ground, and returns the camera that suits it. */
#ifndef JOINTS_H
#define JOINTS_H

#include "stage.h"

/* ---- ragdoll.c ---- */

Camera KL(addRagdolls)(Stage *stage);

/* ---- car.c ---- */

Camera KL(addCarAndCourse)(Stage *stage);

/* Each is from -1 to 1: forward, and to the left. With no throttle the car brakes. The stage need not have a car. */
void KL(driveCar)(Stage *stage, float throttle, float steering);

/* ---- wrecking_ball.c ---- */

Camera KL(addWreckingBall)(Stage *stage);

#endif
