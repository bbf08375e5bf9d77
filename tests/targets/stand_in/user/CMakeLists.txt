# A program that uses an installed stand-in of the version WANTED, linked both ways.
cmake_minimum_required(VERSION 3.16)
project(user C)

find_package(kolari ${WANTED} REQUIRED)
add_compile_options(-pedantic -Wall -Wextra -Werror)

foreach(library kolari static)
  add_executable(user-${library} main.c)
  target_link_libraries(user-${library} PRIVATE kolari::${library})
endforeach()
