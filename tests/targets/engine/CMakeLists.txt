# An engine that is all C++ and builds kolari as a part of itself, from the folder FOLDER or the git repository URL.
cmake_minimum_required(VERSION 3.16)
project(engine CXX)

add_compile_options(-pedantic -Wall -Wextra -Werror)
if(M32)
  add_compile_options(-m32)
  add_link_options(-m32)
endif()

if(URL)
  include(FetchContent)
  FetchContent_Declare(kolari GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(kolari)
else()
  add_subdirectory("${FOLDER}" kolari)
endif()

foreach(library kolari static)
  add_executable(engine-${library} main.cpp)
  target_link_libraries(engine-${library} PRIVATE kolari::${library})
endforeach()
