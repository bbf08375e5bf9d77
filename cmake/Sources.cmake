# Reads from the sources what would otherwise be written twice: versions, Cargo's settings and the list of exports.

get_filename_component(kolari_folder "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(kolari_headers "${kolari_folder}/include/kolari.h" "${kolari_folder}/include/kolari_legacy.h")

# The quoted value of a key in Cargo.toml.
function(kolari_read_manifest key result)
  set(manifest "${kolari_folder}/Cargo.toml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
  file(STRINGS "${manifest}" line REGEX "^${key} = " LIMIT_COUNT 1)
  string(REGEX MATCH "\"(.*)\"" line "${line}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# The settings of a profile in Cargo.toml, each as KEY=VALUE.
function(kolari_read_profile profile result)
  file(READ "${kolari_folder}/Cargo.toml" text)
  string(REGEX MATCH "\n\\[profile\\.${profile}\\][^[]*" text "${text}")
  string(REGEX MATCHALL "\n[a-z-]+ = [^ \n]+" settings "${text}")
  list(TRANSFORM settings REPLACE "[\n \"]" "")
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()

# The compiler flags in .cargo/config.toml, with spaces between them. 32-bit x86 has a table of its own.
function(kolari_read_rust_flags result target)
  file(READ "${kolari_folder}/.cargo/config.toml" text)
  if(target MATCHES "^i.86-")
    string(REGEX MATCH "\n\\[target.*" text "${text}")
  endif()
  string(REGEX MATCH "\nrustflags = \\[([^]]*)" text "${text}")
  string(REGEX REPLACE "[\",\n]" " " flags "${CMAKE_MATCH_1}")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The functions that the headers declare. cbindgen starts each on a line of its own, with its lower-case return type.
function(kolari_read_exports result)
  set(names "")
  foreach(header IN LISTS kolari_headers)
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

# The text of the DLL's module-definition file.
function(kolari_module_definition result)
  kolari_read_exports(names)
  list(JOIN names "\n  " names)
  set(${result} "LIBRARY kolari.dll\nEXPORTS\n  ${names}\n" PARENT_SCOPE)
endfunction()
