# Cargo compiles kolari into one archive, and your own toolchain turns that into the libraries kolari::kolari and
# kolari::static. docs/building.md is the manual.
cmake_minimum_required(VERSION 3.16...3.25)

include(cmake/Sources.cmake)
kolari_read_manifest(version kolari_version)

# An engine that is all C++ may have set up no C compiler, or put -m32 in its C++ flags alone.
if(CMAKE_CXX_COMPILER_LOADED AND (NOT CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_FLAGS MATCHES "-m32"))
  set(kolari_language CXX)
  set(kolari_extension cpp)
else()
  set(kolari_language C)
  set(kolari_extension c)
endif()
project(kolari VERSION ${kolari_version} LANGUAGES ${kolari_language}
  DESCRIPTION "Collision detection and impulse response for C and C++ games")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" kolari_is_top_level)
option(KOLARI_INSTALL "Give kolari install rules" ${kolari_is_top_level})
option(KOLARI_EXAMPLES "Build the sandbox, which needs SDL2" OFF)
option(KOLARI_WASM_SIMD "Use SIMD in WebAssembly" ON)
set(KOLARI_RUST_TARGET "" CACHE STRING "Rust's name for the target; empty to follow the compiler")
set(KOLARI_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds; build trees may share one")

if(KOLARI_INSTALL)
  include(GNUInstallDirs)
endif()
include(cmake/Rust.cmake)
kolari_find_rust()
include(cmake/Target.cmake)
include(cmake/Cargo.cmake)
include(cmake/Libraries.cmake)
if(KOLARI_INSTALL)
  include(cmake/Install.cmake)
endif()
if(KOLARI_EXAMPLES)
  add_subdirectory(c_examples/sandbox)
endif()
