# The sandbox, which the top-level CMakeLists.txt adds when KOLARI_EXAMPLES is on.
enable_language(C)

find_package(SDL2 CONFIG QUIET)
if(NOT TARGET SDL2::SDL2test) # It has the font.
  message(FATAL_ERROR "The sandbox needs SDL 2.24 or newer, with its SDL2_test library. Install it (on Debian, "
    "libsdl2-dev), or configure with -DKOLARI_EXAMPLES=OFF.")
endif()

add_executable(sandbox main.c controls.c window.c model.c render.c
  ../common/options.c ../common/random.c ../common/svg.c)
foreach(dimension 2 3)
  add_library(sandbox_${dimension}d OBJECT world.c stage.c scenes${dimension}d.c
    car.c ragdoll.c wrecking_ball.c player.c course.c)
  target_compile_definitions(sandbox_${dimension}d PRIVATE KOLARI_DIM=${dimension})
  target_link_libraries(sandbox PRIVATE sandbox_${dimension}d)
endforeach()

foreach(target sandbox sandbox_2d sandbox_3d)
  set_target_properties(${target} PROPERTIES C_STANDARD 99)
  target_link_libraries(${target} PRIVATE kolari::kolari)
  if(NOT MSVC)
    # The renderer is too slow to play with unless it is optimised, whatever the build type.
    target_compile_options(${target} PRIVATE -O3 -fno-math-errno -fno-trapping-math -Wall -Wextra -Werror -pedantic)
  endif()
endforeach()

target_link_libraries(sandbox PRIVATE $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2test SDL2::SDL2
  $<$<BOOL:${UNIX}>:m>)
set_target_properties(sandbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
