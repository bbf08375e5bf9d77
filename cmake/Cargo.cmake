# Finds Rust and the target that matches the compiler, and adds the step kolari_cargo, which builds kolari_archive.
# Also sets kolari_target, and kolari_system_libraries, which the archive needs.

function(kolari_find_rust)
  find_program(KOLARI_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
    NO_CMAKE_FIND_ROOT_PATH)
  get_filename_component(beside_cargo "${KOLARI_CARGO}" DIRECTORY)
  find_program(KOLARI_RUSTC rustc HINTS "${beside_cargo}" NO_CMAKE_FIND_ROOT_PATH)
  kolari_read_manifest(rust-version oldest)
  if(NOT EXISTS "${KOLARI_CARGO}" OR NOT EXISTS "${KOLARI_RUSTC}")
    message(FATAL_ERROR "kolari is written in Rust, and Cargo was not found. Install Rust ${oldest} or newer from "
      "https://rustup.rs and run CMake again, or give its place with\n  -DKOLARI_CARGO=/path/to/cargo\n")
  endif()

  execute_process(COMMAND "${KOLARI_RUSTC}" --version WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE answer ERROR_VARIABLE answer)
  if(NOT answer MATCHES "rustc ([0-9]+\\.[0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS oldest)
    message(FATAL_ERROR "kolari needs Rust ${oldest} or newer. Install it from https://rustup.rs, or run\n"
      "  rustup update stable\n${KOLARI_RUSTC} says: ${answer}")
  endif()
endfunction()

# Asks the compiler itself, since CMake's variables miss a -m32 that is added after project().
function(kolari_detect_target result)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options INCLUDE REGEX "^(-m32|-m64|--target=.*)$")
  set(probe "${PROJECT_BINARY_DIR}/target.${kolari_extension}")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/target.c" "${probe}" COPYONLY)
  try_compile(kolari_probe_compiled "${PROJECT_BINARY_DIR}" "${probe}" COMPILE_DEFINITIONS ${options}
    OUTPUT_VARIABLE answer)
  if(NOT answer MATCHES "rust_target=([a-z0-9_-]+)")
    message(FATAL_ERROR "kolari cannot tell which Rust target matches your compiler. Choose one from "
      "`rustc --print target-list` and give it with\n  -DKOLARI_RUST_TARGET=NAME\nThe compiler says:\n${answer}")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Builds an empty crate, which shows that the target is installed and tells what its standard library links.
function(kolari_find_system_libraries target result)
  set(probe "${PROJECT_BINARY_DIR}/empty")
  file(WRITE "${probe}.rs" "")
  execute_process(
    COMMAND "${KOLARI_RUSTC}" --target "${target}" --crate-type staticlib --print native-static-libs
      "${probe}.rs" -o "${probe}.a"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" RESULT_VARIABLE failed ERROR_VARIABLE answer)
  file(REMOVE "${probe}.rs" "${probe}.a")
  if(failed OR NOT answer MATCHES "native-static-libs: ([^\r\n]*)")
    message(FATAL_ERROR "kolari needs Rust's standard library for ${target}. Install it with\n"
      "  rustup target add ${target}\n${KOLARI_RUSTC} says:\n${answer}")
  endif()
  string(REPLACE " " ";" libraries "${CMAKE_MATCH_1}")
  # The compiler chooses its own runtime, which depends on flags such as -static and /MT.
  list(FILTER libraries EXCLUDE REGEX "^(-lgcc_s|-lc|-lSystem|/defaultlib:.*|msvcrt.lib)$")
  list(REMOVE_DUPLICATES libraries)
  set(${result} "${libraries}" PARENT_SCOPE)
endfunction()

kolari_find_rust()
set(kolari_target "${KOLARI_RUST_TARGET}")
if(NOT kolari_target)
  kolari_detect_target(kolari_target)
endif()
kolari_find_system_libraries("${kolari_target}" kolari_system_libraries)
message(STATUS "kolari ${PROJECT_VERSION} for ${kolari_target}")

if(MSVC)
  set(kolari_archive "${KOLARI_CARGO_TARGET_DIR}/${kolari_target}/release/kolari.lib")
else()
  set(kolari_archive "${KOLARI_CARGO_TARGET_DIR}/${kolari_target}/release/libkolari.a")
endif()

# Runs on every build, since only Cargo knows what is out of date. The crate type is named because Cargo skips LTO
# when the manifest's rlib is among them, and MAKEFLAGS is dropped because it names a job server that Make has closed.
add_custom_target(kolari_cargo
  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS "RUSTC=${KOLARI_RUSTC}"
    "${KOLARI_CARGO}" rustc --locked --release --lib --crate-type staticlib
    --target "${kolari_target}" --target-dir "${KOLARI_CARGO_TARGET_DIR}"
  BYPRODUCTS "${kolari_archive}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building kolari with Cargo"
  USES_TERMINAL VERBATIM)
