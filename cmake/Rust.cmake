# Finds Rust, checks that it can build for a target, and runs Cargo.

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

  execute_process(COMMAND "${KOLARI_RUSTC}" --version WORKING_DIRECTORY "${kolari_folder}"
    OUTPUT_VARIABLE answer ERROR_VARIABLE answer)
  if(NOT answer MATCHES "rustc ([0-9]+\\.[0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS oldest)
    message(FATAL_ERROR "kolari needs Rust ${oldest} or newer. Install it from https://rustup.rs, or run\n"
      "  rustup update stable\n${KOLARI_RUSTC} says: ${answer}")
  endif()
endfunction()

# Builds an empty crate, which shows that the target is installed and tells what its standard library links.
function(kolari_find_system_libraries target scratch result)
  set(probe "${scratch}/empty")
  file(WRITE "${probe}.rs" "")
  execute_process(
    COMMAND "${KOLARI_RUSTC}" --target "${target}" --crate-type staticlib --print native-static-libs
      "${probe}.rs" -o "${probe}.a"
    WORKING_DIRECTORY "${kolari_folder}" RESULT_VARIABLE failed ERROR_VARIABLE answer)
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

# Cargo also reads the config of every parent folder and of the user, where target-cpu=native would tie the library to
# one processor and panic = "abort" would end the game on a fault in a scene. Only environment variables outrank those
# files, so kolari's settings go into any that the user has not set. Gives each as NAME=VALUE.
function(kolari_cargo_environment result target)
  if(DEFINED ENV{RUSTFLAGS})
    set(flags "$ENV{RUSTFLAGS}")
  else()
    kolari_read_rust_flags(flags "${target}")
  endif()
  set(environment "RUSTC=${KOLARI_RUSTC}" "RUSTFLAGS=${flags} ${kolari_further_flags}")
  kolari_read_profile(release settings)
  foreach(setting IN LISTS settings)
    string(REGEX MATCH "(.*)=(.*)" setting "${setting}")
    string(MAKE_C_IDENTIFIER "${CMAKE_MATCH_1}" key)
    string(TOUPPER "CARGO_PROFILE_RELEASE_${key}" variable)
    if(NOT DEFINED ENV{${variable}})
      list(APPEND environment "${variable}=${CMAKE_MATCH_2}")
    endif()
  endforeach()
  set(${result} "${environment}" PARENT_SCOPE)
endfunction()

# Runs a Cargo command in kolari's folder, and gives its standard output.
function(kolari_cargo result command target profile)
  kolari_cargo_environment(environment "${target}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${KOLARI_CARGO}" ${command} --locked
    --target "${target}" --profile ${profile} --target-dir "${KOLARI_CARGO_TARGET_DIR}" ${ARGN}
    WORKING_DIRECTORY "${kolari_folder}" RESULT_VARIABLE failed OUTPUT_VARIABLE output)
  if(failed)
    message(FATAL_ERROR "Cargo could not build kolari.")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# The profile is release or no-std. Further arguments go to `cargo rustc`.
function(kolari_build_archive result target profile)
  set(features "")
  if(profile STREQUAL "no-std")
    set(features --no-default-features)
  endif()
  # The crate type is named because Cargo skips LTO when the manifest's rlib is among them.
  kolari_cargo(output rustc "${target}" ${profile} --lib --crate-type staticlib ${features} ${ARGN})
  set(${result} "${output}" PARENT_SCOPE)
endfunction()
