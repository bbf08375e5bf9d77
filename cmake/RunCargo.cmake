# The script of the step kolari_cargo. It builds for TARGETS with PROFILE, and adds FLAGS to those of Rust's compiler.

cmake_minimum_required(VERSION 3.16...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/Sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Rust.cmake")

set(kolari_further_flags "${FLAGS}")
foreach(target IN LISTS TARGETS)
  kolari_build_archive(output "${target}" "${PROFILE}")
endforeach()
