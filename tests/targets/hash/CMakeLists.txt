# A C program that uses an installed kolari, linked both ways.
cmake_minimum_required(VERSION 3.16)
project(hash C)

find_package(kolari 0.1 REQUIRED)

set(CMAKE_C_STANDARD 90)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-O1 -pedantic -Wall -Wextra -Werror)

foreach(dim 2 3)
  add_library(calls${dim} OBJECT legacy.c shapes.c queries.c scene.c layouts.c joints.c characters.c workers.c deep.c snapshots.c)
  target_compile_definitions(calls${dim} PRIVATE KOLARI_DIM=${dim})
  target_link_libraries(calls${dim} PRIVATE kolari::static)
endforeach()

foreach(library kolari static)
  add_executable(hash-${library} main.c host.c $<TARGET_OBJECTS:calls2> $<TARGET_OBJECTS:calls3>)
  target_link_libraries(hash-${library} PRIVATE kolari::${library})
endforeach()

add_library(abi OBJECT ../../abi/confirm.c)
set_target_properties(abi PROPERTIES C_STANDARD 11)
target_link_libraries(abi PRIVATE kolari::static)
