# Sets kolari_targets to Rust's names for what the compiler builds, of which a universal macOS build has several, and
# kolari_target to one name for them all.

# Asks the compiler itself, since CMake's variables miss a -m32 that is added after project(). The architecture is
# Apple's, or empty.
function(kolari_detect_target architecture result)
  set(CMAKE_OSX_ARCHITECTURES "${architecture}")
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

set(kolari_targets "")
if(KOLARI_RUST_TARGET)
  set(kolari_targets "${KOLARI_RUST_TARGET}")
elseif(APPLE AND CMAKE_OSX_ARCHITECTURES)
  foreach(kolari_architecture IN LISTS CMAKE_OSX_ARCHITECTURES)
    kolari_detect_target("${kolari_architecture}" kolari_target)
    list(APPEND kolari_targets "${kolari_target}")
  endforeach()
else()
  kolari_detect_target("" kolari_targets)
endif()

if(kolari_targets MATCHES ";")
  set(kolari_target universal-apple-darwin)
else()
  set(kolari_target "${kolari_targets}")
endif()
message(STATUS "kolari ${PROJECT_VERSION} for ${kolari_target}")
