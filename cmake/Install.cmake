# The install, which names no absolute path and so can be moved, and CPack's archive of it.

include(CMakePackageConfigHelpers)
set(kolari_package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/kolari")

# Unless it is told otherwise, a multi-config generator builds Debug and installs Release. All its configurations give the
# same library, so the install takes one that has been built.
if(kolari_is_top_level AND CMAKE_CONFIGURATION_TYPES AND NOT EMSCRIPTEN)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/library-$<LOWER_CASE:$<CONFIG>>.txt" CONTENT "$<TARGET_FILE:kolari>")
  install(CODE "
    foreach(configuration \${CMAKE_INSTALL_CONFIG_NAME} ${CMAKE_CONFIGURATION_TYPES})
      string(TOLOWER \${configuration} name)
      file(READ \"${PROJECT_BINARY_DIR}/library-\${name}.txt\" library)
      if(EXISTS \"\${library}\")
        set(CMAKE_INSTALL_CONFIG_NAME \${configuration})
        break()
      endif()
    endforeach()")
endif()

install(TARGETS kolari kolari_static EXPORT kolari INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES ${kolari_headers} TYPE INCLUDE)
install(FILES "${kolari_static_file}" TYPE LIB)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)
if(WIN32)
  install(FILES "${kolari_export_file}" TYPE LIB)
endif()

install(EXPORT kolari FILE kolariTargets.cmake NAMESPACE kolari:: DESTINATION "${kolari_package_folder}")
kolari_write(kolariConfig.cmake "include(\"\${CMAKE_CURRENT_LIST_DIR}/kolariTargets.cmake\")\n" kolari_config)
write_basic_package_version_file(kolariConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${kolari_config}" "${PROJECT_BINARY_DIR}/kolariConfigVersion.cmake"
  DESTINATION "${kolari_package_folder}")

file(RELATIVE_PATH kolari_pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN kolari_system_libraries " " kolari_pc_private)
configure_file(cmake/kolari.pc.in kolari.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/kolari.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(kolari_is_top_level)
  set(CPACK_PACKAGE_FILE_NAME "kolari-${PROJECT_VERSION}-${kolari_target}")
  set(CPACK_STRIP_FILES ON)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  include(CPack)
endif()
