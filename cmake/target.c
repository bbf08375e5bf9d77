/* Never compiles: the error names the Rust target that matches the compiler and its flags. */

#if defined(__APPLE__)
#include <TargetConditionals.h>
#elif defined(__linux__)
#include <limits.h> /* Defines __GLIBC__, if that is the C library. */
#endif

#if defined(_MSC_VER) && defined(_M_ARM64)
#error rust_target=aarch64-pc-windows-msvc
#elif defined(_MSC_VER) && defined(_M_X64)
#error rust_target=x86_64-pc-windows-msvc
#elif defined(_MSC_VER) && defined(_M_IX86)
#error rust_target=i686-pc-windows-msvc
#elif defined(__MINGW32__) && defined(__x86_64__)
#error rust_target=x86_64-pc-windows-gnu
#elif defined(__MINGW32__) && defined(__i386__)
#error rust_target=i686-pc-windows-gnu
#elif defined(TARGET_OS_OSX) && TARGET_OS_OSX && defined(__aarch64__)
#error rust_target=aarch64-apple-darwin
#elif defined(TARGET_OS_OSX) && TARGET_OS_OSX && defined(__x86_64__)
#error rust_target=x86_64-apple-darwin
#elif defined(__GLIBC__) && defined(__aarch64__)
#error rust_target=aarch64-unknown-linux-gnu
#elif defined(__GLIBC__) && defined(__x86_64__) && !defined(__ILP32__)
#error rust_target=x86_64-unknown-linux-gnu
#elif defined(__GLIBC__) && defined(__i386__)
#error rust_target=i686-unknown-linux-gnu
#else
#error unknown target
#endif
