# Makes the static library, and the target kolari_static that stands for it.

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
  elseif(kolari_target MATCHES "^arm.*-linux")
    set(emulation -m armelf_linux_eabi)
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

if(kolari_target MATCHES "-msvc$")
  set(kolari_static_name kolari_static.lib) # kolari.lib is the import library.
else()
  set(kolari_static_name libkolari.a)
endif()
set(kolari_static_file "${PROJECT_BINARY_DIR}/${kolari_static_name}")
if(WIN32 OR APPLE OR EMSCRIPTEN)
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
set(kolari_installed_folder "${CMAKE_INSTALL_LIBDIR}")
if(NOT IS_ABSOLUTE "${kolari_installed_folder}")
  string(PREPEND kolari_installed_folder "$<INSTALL_PREFIX>/")
endif()
target_link_libraries(kolari_static INTERFACE "$<BUILD_INTERFACE:${kolari_static_file}>"
  "$<INSTALL_INTERFACE:${kolari_installed_folder}/${kolari_static_name}>" ${kolari_system_libraries})
