# Adds the step kolari_cargo, which builds kolari_archive. Also sets kolari_system_libraries, which the archive needs.

set(kolari_profile release)
set(kolari_cargo_settings "")
foreach(kolari_part IN LISTS kolari_targets)
  kolari_find_system_libraries("${kolari_part}" "${PROJECT_BINARY_DIR}" kolari_system_libraries)
endforeach()

if(EMSCRIPTEN)
  # Rust's standard library would make every program link with one kind of C++ exceptions.
  set(kolari_profile no-std)
  set(kolari_system_libraries "")
  if(KOLARI_WASM_SIMD)
    set(kolari_cargo_settings -DFLAGS=-Ctarget-feature=+simd128)
  endif()
endif()
set(kolari_environment --unset=MAKEFLAGS) # It names a job server that Make has closed.
if(APPLE AND CMAKE_OSX_DEPLOYMENT_TARGET)
  list(APPEND kolari_environment "MACOSX_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET}")
endif()

list(TRANSFORM kolari_targets PREPEND "${KOLARI_CARGO_TARGET_DIR}/" OUTPUT_VARIABLE kolari_cargo_archives)
if(kolari_target MATCHES "-msvc$")
  list(TRANSFORM kolari_cargo_archives APPEND "/${kolari_profile}/kolari.lib")
else()
  list(TRANSFORM kolari_cargo_archives APPEND "/${kolari_profile}/libkolari.a")
endif()

set(kolari_archive "${kolari_cargo_archives}")
set(kolari_merge "")
if(kolari_target STREQUAL "universal-apple-darwin")
  find_program(KOLARI_LIPO NAMES lipo llvm-lipo NO_CMAKE_FIND_ROOT_PATH)
  if(NOT KOLARI_LIPO)
    message(FATAL_ERROR "kolari needs lipo for a universal build. Give its place with\n  -DKOLARI_LIPO=/path/to/lipo\n")
  endif()
  set(kolari_archive "${PROJECT_BINARY_DIR}/universal.a")
  set(kolari_merge
    COMMAND "${KOLARI_LIPO}" -create ${kolari_cargo_archives} -output "${kolari_archive}.new"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${kolari_archive}.new" "${kolari_archive}")
endif()

# Runs on every build, since only Cargo knows what is out of date.
add_custom_target(kolari_cargo
  COMMAND "${CMAKE_COMMAND}" -E env ${kolari_environment} "${CMAKE_COMMAND}"
    "-DKOLARI_CARGO=${KOLARI_CARGO}" "-DKOLARI_RUSTC=${KOLARI_RUSTC}" "-DKOLARI_CARGO_TARGET_DIR=${KOLARI_CARGO_TARGET_DIR}"
    "-DTARGETS=${kolari_targets}" -DPROFILE=${kolari_profile} ${kolari_cargo_settings}
    -P "${CMAKE_CURRENT_LIST_DIR}/RunCargo.cmake"
  ${kolari_merge}
  BYPRODUCTS "${kolari_archive}"
  COMMENT "Building kolari with Cargo"
  USES_TERMINAL VERBATIM)
