/* Compiles only if the headers mean to this compiler and target what record.h says. Prototypes and typedefs stand
   there as plain C, and would conflict with different ones. */

#include "kolari.h"
#include "kolari_legacy.h"

#define BYTES(on32, on64) (sizeof(void *) == 4 ? on32 : on64)

/* The extension is that of comparing floats, which Clang does only behind the built-in. */
#define CONSTANT(name, value) __extension__ _Static_assert(__builtin_constant_p(name) ? name == value : 0, #name);
#define STRUCT(name, on32, on64) _Static_assert(sizeof(name) == BYTES(on32, on64), #name);
#define GROWING_STRUCT(name, on32, on64) _Static_assert(sizeof(name) >= BYTES(on32, on64), #name);
#define MEMBER(owner, name, type, on32, on64)                                  \
  _Static_assert(offsetof(owner, name) == BYTES(on32, on64), #owner "." #name); \
  _Static_assert(__builtin_types_compatible_p(__typeof__(((owner *)0)->name), type), #owner "." #name);

#include "record.h"

int main(void) { return 0; }
