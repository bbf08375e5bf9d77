#include "../../targets/hash/host.h"

int main(void) {
  checkModes();
  return 0;
}
