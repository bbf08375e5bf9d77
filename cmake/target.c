/* Never compiles: the error names the Rust target that matches the compiler and its flags. */

#if defined(__linux__) && !defined(__ANDROID__)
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
#elif defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) && defined(__aarch64__)
#error rust_target=aarch64-apple-darwin
#elif defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) && defined(__x86_64__)
#error rust_target=x86_64-apple-darwin
#elif defined(__EMSCRIPTEN__) && defined(__wasm32__)
#error rust_target=wasm32-unknown-emscripten
#elif defined(__ANDROID__) && defined(__aarch64__)
#error rust_target=aarch64-linux-android
#elif defined(__ANDROID__) && defined(__arm__)
#error rust_target=armv7-linux-androideabi
#elif defined(__ANDROID__) && defined(__x86_64__)
#error rust_target=x86_64-linux-android
#elif defined(__ANDROID__) && defined(__i386__)
#error rust_target=i686-linux-android
#elif defined(__GLIBC__) && defined(__aarch64__)
#error rust_target=aarch64-unknown-linux-gnu
#elif defined(__GLIBC__) && defined(__x86_64__) && !defined(__ILP32__)
#error rust_target=x86_64-unknown-linux-gnu
#elif defined(__GLIBC__) && defined(__i386__)
#error rust_target=i686-unknown-linux-gnu
#else
#error unknown target
#endif
