/* Calls the six intersection routines on shapes that are far into each other, and prints what each returns. */
#include <stdio.h>

#include "kolari_legacy.h"

int main(void) {
    const float inside[3] = {0.1f, 0.2f, 0}, origin[3] = {0, 0, 0}, unturned[4] = {1, 0, 0, 0};
    const float inner[3] = {0.5f, 0.5f, 0.5f}, outer[3] = {2, 2, 2};
    float i1[8 * 3], i2[8 * 3], normal[3];
    int count;

    printf("%d", circleCircleIntersection(inside, 0.5f, origin, 2, i1, i2, normal));
    printf("%d", circleRectIntersection(inside, 0.5f, origin, outer, 0, i1, i2, normal));
    printf("%d", rectRectIntersection(origin, outer, 0, inside, inner, 0, i1, i2, normal, &count));
    printf("%d", sphereSphereIntersection(inside, 0.5f, origin, 2, i1, i2, normal));
    printf("%d", sphereBoxIntersection(inside, 0.5f, origin, outer, unturned, i1, i2, normal));
    printf("%d", boxBoxIntersection(origin, outer, unturned, inside, inner, unturned, i1, i2, normal, &count));
    return 0;
}
