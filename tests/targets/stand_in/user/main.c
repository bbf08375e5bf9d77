/* Prints how the stand-in was built. */

#include <kolari.h>
#include <kolari_legacy.h>
#include <stdio.h>

int main(void) {
  printf("own flags %d, SSE3 %d, optimised %d, contains a panic %d\n", klHasOwnFlags(), klNeedsSse3(), klIsOptimised(),
         containsPanic());
  return 0;
}
