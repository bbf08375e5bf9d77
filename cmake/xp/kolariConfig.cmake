# Gives kolari::kolari and kolari::static, for the pointer size of the project.

if(TARGET kolari::kolari)
  return()
endif()
get_filename_component(kolari_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(kolari_libraries "${kolari_root}/x64")
else()
  set(kolari_libraries "${kolari_root}/x86")
endif()

add_library(kolari::kolari SHARED IMPORTED)
set_target_properties(kolari::kolari PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${kolari_root}/include"
  IMPORTED_LOCATION "${kolari_libraries}/kolari.dll" IMPORTED_IMPLIB "${kolari_libraries}/kolari.lib")
add_library(kolari::static STATIC IMPORTED)
set_target_properties(kolari::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${kolari_root}/include"
  IMPORTED_LOCATION "${kolari_libraries}/kolari_static.lib")
