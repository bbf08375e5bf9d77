# Makes kolari-VERSION-windows-xp.zip, with libraries for the MSVC ABI that import only what Windows XP has.
# It links with the LLD that comes with Rust, and needs no Windows SDK.
#
#   cmake [-DOUTPUT=build] [-DKOLARI_CARGO=...] [-DKOLARI_CARGO_TARGET_DIR=...] -P cmake/WindowsXp.cmake

cmake_minimum_required(VERSION 3.16...3.25)
include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/Sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Rust.cmake")

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${scratch}" RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "This failed: ${ARGN}")
  endif()
endfunction()

function(ask_rustc question result)
  execute_process(COMMAND "${KOLARI_RUSTC}" --print ${question} WORKING_DIRECTORY "${kolari_folder}"
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(TO_CMAKE_PATH "${answer}" answer)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

# Copies the licence of each crate that Cargo's messages say it built for the target. The rest only serve the build.
function(copy_licences messages target)
  string(REGEX REPLACE "[][;]" "" messages "${messages}")
  string(REGEX REPLACE "\\\\\\\\" "/" messages "${messages}")
  string(REGEX MATCHALL "[^\n]*/${target}/no-std/[^\"\n]*\\.rlib\"" crates "${messages}")
  foreach(crate IN LISTS crates)
    string(REGEX MATCH "\"manifest_path\":\"([^\"]*/([^/\"]*))/Cargo.toml\"" crate "${crate}")
    file(GLOB texts "${CMAKE_MATCH_1}/LICEN[CS]E*" "${CMAKE_MATCH_1}/COPY*" "${CMAKE_MATCH_1}/ATTRIBUTION*")
    if(NOT texts)
      message(FATAL_ERROR "The crate ${CMAKE_MATCH_2} has no licence file.")
    endif()
    file(COPY ${texts} DESTINATION "${contents}/licenses/${CMAKE_MATCH_2}")
  endforeach()
endfunction()

# The prefix is the one that the machine gives to C's names.
function(build_libraries machine target windows_version prefix)
  set(folder "${contents}/${machine}")
  set(link "${sysroot}/lib/rustlib/${host}/bin/rust-lld" -flavor link)

  # After LTO, one object is the whole library. Cargo's archive would add routines that replace those of the game's
  # C runtime. Cargo does not know of the object, so it must not take the crate for fresh.
  kolari_cargo(ignored clean ${target} no-std --quiet --package kolari)
  kolari_build_archive(messages ${target} no-std --message-format json-render-diagnostics
    -- "--emit=obj=${scratch}/kolari.obj")
  copy_licences("${messages}" ${target})

  kolari_module_definition(definition)
  file(WRITE "${folder}/kolari.def" "${definition}")
  run(${link} /lib kolari.obj "/out:${folder}/kolari_static.lib")
  foreach(system kernel32 msvcrt ntdll)
    file(READ "${kolari_folder}/cmake/xp/${system}.def" imports)
    if(machine STREQUAL "x64")
      string(REGEX REPLACE "[^ ]+ EXPORTAS " "" imports "${imports}")
    endif()
    file(WRITE "${scratch}/${system}.def" "${imports}")
    run(${link} /machine:${machine} /def:${system}.def /out:${system}.lib)
  endforeach()
  # Code with floats names _fltused, which only has to exist.
  run(${link} /machine:${machine} /dll /noentry /nodefaultlib /release /subsystem:windows,${windows_version}
    /alternatename:${prefix}_fltused=${prefix}klVersion "/def:${folder}/kolari.def" kolari.obj
    kernel32.lib msvcrt.lib ntdll.lib "/out:${folder}/kolari.dll")
endfunction()

if(NOT OUTPUT)
  set(OUTPUT build)
endif()
get_filename_component(OUTPUT "${OUTPUT}" ABSOLUTE)
if(NOT KOLARI_CARGO_TARGET_DIR)
  set(KOLARI_CARGO_TARGET_DIR "${OUTPUT}/cargo")
endif()
get_filename_component(KOLARI_CARGO_TARGET_DIR "${KOLARI_CARGO_TARGET_DIR}" ABSOLUTE)

kolari_read_manifest(version version)
set(name "kolari-${version}-windows-xp")
set(scratch "${OUTPUT}/windows-xp")
set(contents "${scratch}/${name}")
file(REMOVE_RECURSE "${scratch}")

kolari_find_rust()
foreach(target i686-pc-windows-msvc x86_64-pc-windows-msvc)
  kolari_find_system_libraries(${target} "${scratch}" ignored)
endforeach()
ask_rustc(sysroot sysroot)
ask_rustc(host-tuple host)

file(COPY ${kolari_headers} DESTINATION "${contents}/include")
file(COPY "${kolari_folder}/LICENSE" DESTINATION "${contents}")
file(COPY "${sysroot}/share/doc/rust/COPYRIGHT-library.html" "${sysroot}/share/doc/rust/licenses/MIT.txt"
  "${sysroot}/share/doc/rust/licenses/Apache-2.0.txt" DESTINATION "${contents}/licenses/rust")
file(COPY "${kolari_folder}/cmake/xp/kolariConfig.cmake" DESTINATION "${contents}/cmake")
write_basic_package_version_file("${contents}/cmake/kolariConfigVersion.cmake" VERSION ${version}
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

build_libraries(x86 i686-pc-windows-msvc 5.01 _)
build_libraries(x64 x86_64-pc-windows-msvc 5.02 "")

run("${CMAKE_COMMAND}" -E tar cf "${OUTPUT}/${name}.zip" --format=zip "${name}")
file(REMOVE_RECURSE "${scratch}")
message(STATUS "Made ${OUTPUT}/${name}.zip")
