# Makes the shared and the static library out of Cargo's archive. Each exposes what the headers declare.

set(kolari_headers "${PROJECT_SOURCE_DIR}/include/kolari.h" "${PROJECT_SOURCE_DIR}/include/kolari_legacy.h")
kolari_read_exports(kolari_exports ${kolari_headers})
list(TRANSFORM kolari_exports PREPEND "--undefined=" OUTPUT_VARIABLE kolari_roots)

# Writes a file into the build tree, leaving its date alone when it is the same, and gives its path.
function(kolari_write name text result)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/${name}" CONTENT "${text}")
  set(${result} "${PROJECT_BINARY_DIR}/${name}" PARENT_SCOPE)
endfunction()

# ---- The shared library ----

kolari_write("shared.${kolari_extension}" "#include \"kolari.h\" /* CMake wants a source file. */\n" kolari_source)
add_library(kolari SHARED "${kolari_source}")
add_library(kolari::kolari ALIAS kolari)
add_dependencies(kolari kolari_cargo)
target_include_directories(kolari PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(kolari PRIVATE "${kolari_archive}" ${kolari_system_libraries})
set_target_properties(kolari PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} DEBUG_POSTFIX "")

if(WIN32)
  list(JOIN kolari_exports "\n  " kolari_names)
  kolari_write(kolari.def "LIBRARY kolari.dll\nEXPORTS\n  ${kolari_names}\n" kolari_export_file)
  target_sources(kolari PRIVATE "${kolari_export_file}")
  set_target_properties(kolari PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS OFF)
  if(NOT MSVC)
    # The DLL is then all that a game ships: it needs none of MinGW's own.
    target_link_options(kolari PRIVATE -static-libgcc "LINKER:--gc-sections,--strip-debug")
  endif()
elseif(APPLE)
  list(JOIN kolari_exports "\n_" kolari_names)
  kolari_write(kolari.exports "_${kolari_names}\n" kolari_export_file)
  target_link_options(kolari PRIVATE "LINKER:-exported_symbols_list,${kolari_export_file},-dead_strip")
else()
  list(JOIN kolari_exports ";\n  " kolari_names)
  kolari_write(kolari.map "{\nglobal:\n  ${kolari_names};\nlocal: *;\n};\n" kolari_export_file)
  list(JOIN kolari_roots "," kolari_root_flags)
  target_link_options(kolari PRIVATE
    "LINKER:${kolari_root_flags},--version-script=${kolari_export_file},--gc-sections,--strip-debug,--as-needed")
endif()
set_property(TARGET kolari APPEND PROPERTY LINK_DEPENDS "${kolari_export_file}")

# ---- The static library ----

# Cargo's archive exposes all of Rust's runtime: it would replace the game's sqrt and floor, and clash with any other
# Rust library. So it is merged into one object in which only the exports are global. The article's names are made
# weak, which lets an engine keep some routines of its own.
function(kolari_seal_archive sealed)
  foreach(tool LINKER OBJCOPY)
    if(NOT CMAKE_${tool})
      message(FATAL_ERROR "kolari needs ld and objcopy for ${kolari_target}: install binutils, or set CMAKE_${tool}.")
    endif()
  endforeach()
  # GNU ld assumes its own target, and LLD will not infer one from an archive.
  set(emulation "")
  if(kolari_target MATCHES "^i.86-.*linux")
    set(emulation -m elf_i386)
  elseif(kolari_target MATCHES "^x86_64-.*linux")
    set(emulation -m elf_x86_64)
  elseif(kolari_target MATCHES "^aarch64-.*linux")
    set(emulation -m aarch64linux)
  endif()

  list(JOIN kolari_exports "\n" names)
  kolari_write(global-symbols.txt "${names}\n" global_symbols)
  set(weak_flags ${kolari_exports})
  list(FILTER weak_flags EXCLUDE REGEX "^kl")
  list(TRANSFORM weak_flags PREPEND "--weaken-symbol=")
  set(object kolari.o)
  add_custom_command(OUTPUT "${sealed}"
    COMMAND "${CMAKE_LINKER}" ${emulation} -r ${kolari_roots} "${kolari_archive}" -o ${object}
    # A group left in could be discarded for another library's of the same name, taking a now local symbol with it.
    COMMAND "${CMAKE_OBJCOPY}" "--keep-global-symbols=${global_symbols}" --strip-debug
      -R .group -R .llvmbc -R .llvmcmd ${object}
    COMMAND "${CMAKE_OBJCOPY}" ${weak_flags} ${object}
    COMMAND "${CMAKE_AR}" rcs "${sealed}" ${object}
    DEPENDS "${kolari_archive}" "${global_symbols}"
    VERBATIM)
endfunction()

if(MSVC)
  set(kolari_static_name kolari_static.lib) # kolari.lib is the import library.
else()
  set(kolari_static_name libkolari.a)
endif()
set(kolari_static_file "${PROJECT_BINARY_DIR}/${kolari_static_name}")
if(WIN32 OR APPLE)
  add_custom_command(OUTPUT "${kolari_static_file}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${kolari_archive}" "${kolari_static_file}" DEPENDS "${kolari_archive}" VERBATIM)
else()
  kolari_seal_archive("${kolari_static_file}")
endif()
add_custom_target(kolari_static_file ALL DEPENDS "${kolari_static_file}")
add_dependencies(kolari_static_file kolari_cargo)

add_library(kolari_static INTERFACE)
add_library(kolari::static ALIAS kolari_static)
add_dependencies(kolari_static kolari_static_file)
set_target_properties(kolari_static PROPERTIES EXPORT_NAME static)
target_include_directories(kolari_static INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(kolari_static INTERFACE "$<BUILD_INTERFACE:${kolari_static_file}>"
  "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${kolari_static_name}>" ${kolari_system_libraries})
