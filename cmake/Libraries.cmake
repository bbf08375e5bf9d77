# Makes the shared and the static library out of Cargo's archive. Each exposes what the headers declare.

kolari_read_exports(kolari_exports)
list(TRANSFORM kolari_exports PREPEND "--undefined=" OUTPUT_VARIABLE kolari_roots)

# Writes a file into the build tree, leaving its date alone when it is the same, and gives its path.
function(kolari_write name text result)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/${name}" CONTENT "${text}")
  set(${result} "${PROJECT_BINARY_DIR}/${name}" PARENT_SCOPE)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/StaticLibrary.cmake")
if(EMSCRIPTEN)
  # It has no shared libraries, so both names stand for the static one.
  add_library(kolari INTERFACE)
  target_link_libraries(kolari INTERFACE kolari_static)
else()
  include("${CMAKE_CURRENT_LIST_DIR}/SharedLibrary.cmake")
endif()
add_library(kolari::kolari ALIAS kolari)
