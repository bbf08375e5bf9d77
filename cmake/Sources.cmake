# Reads from the sources what would otherwise be written twice: versions, and the list of exports.

# The quoted value of a key in Cargo.toml.
function(kolari_read_manifest key result)
  set(manifest "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
  file(STRINGS "${manifest}" line REGEX "^${key} = " LIMIT_COUNT 1)
  string(REGEX MATCH "\"(.*)\"" line "${line}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# The functions that these headers declare. cbindgen starts each on a line of its own, with its lower-case return type.
function(kolari_read_exports result)
  set(names "")
  foreach(header IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    file(READ "${header}" text)
    string(REGEX MATCHALL "\n[a-z][A-Za-z0-9_ *]*[A-Za-z0-9_]\\(" found "${text}")
    list(FILTER found EXCLUDE REGEX "^\n(typedef|static) ")
    list(TRANSFORM found REPLACE ".*[ *](.*)\\(" "\\1")
    list(APPEND names ${found})
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()
