// Exits with 0 if both headers are found and the library answers.

#include <kolari.h>
#include <kolari_legacy.h>

int main() {
  const float here[3] = {0, 0, 0}, above[3] = {0, 1.5f, 0};
  float first[3], second[3], normal[3];
  const bool touches = sphereSphereIntersection(above, 1, here, 1, first, second, normal) && normal[1] > 0.999f;
  return touches && klVersion() == KOLARI_VERSION ? 0 : 1;
}
