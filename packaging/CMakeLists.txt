# `cmake --install`, and the Debian package from `cpack`.
foreach(page mullion.1 mullion.bash)
  add_custom_command(OUTPUT ${page} COMMAND mullion --generate ${page} > ${page} DEPENDS mullion
                     VERBATIM)
endforeach()
add_custom_command(OUTPUT mullion.1.gz COMMAND gzip -9nfk mullion.1 DEPENDS mullion.1 VERBATIM)
add_custom_command(OUTPUT changelog.gz
  COMMAND gzip -9nc ${PROJECT_SOURCE_DIR}/CHANGELOG.md > changelog.gz
  DEPENDS ${PROJECT_SOURCE_DIR}/CHANGELOG.md VERBATIM)
add_custom_target(mullion_install_files ALL DEPENDS mullion.1.gz mullion.bash changelog.gz)

# Inter is compiled in, and its licence has to travel with it.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE copyright)
set(font_licence /usr/share/doc/fonts-inter/copyright)
if(EXISTS ${font_licence})
  file(READ ${font_licence} font_copyright)
  string(APPEND copyright "\nThe program holds the Inter font, under these terms.\n\n${font_copyright}")
endif()
set(made ${CMAKE_CURRENT_BINARY_DIR})
file(WRITE ${made}/copyright "${copyright}")

set(share ${CMAKE_INSTALL_DATADIR})
set(doc ${share}/doc/mullion)
include(cxx_runtime.cmake)
install(TARGETS mullion)
install(FILES mullion.desktop DESTINATION ${share}/applications)
install(FILES mullion.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ${made}/mullion.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/mullion.bash DESTINATION ${share}/bash-completion/completions RENAME mullion)
install(DIRECTORY ../examples DESTINATION ${share}/mullion)
install(DIRECTORY ../docs DESTINATION ${doc})
install(FILES ../README.md ${made}/changelog.gz ${made}/copyright DESTINATION ${doc})
install(FILES ../third_party/README.md DESTINATION ${doc}/third_party)
# The unit names the program by its whole path, which is known only while installing.
install(CODE "
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_BINDIR}\"
             OUTPUT_VARIABLE CMAKE_INSTALL_FULL_BINDIR)
  if(CPACK_PACKAGING_INSTALL_PREFIX)
    set(CMAKE_INSTALL_FULL_BINDIR \${CPACK_PACKAGING_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR})
  endif()
  configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/mullion.service.in\" \"${made}/mullion.service\" @ONLY)")
install(FILES ${made}/mullion.service DESTINATION ${share}/systemd/user)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME mullion)
set(CPACK_PACKAGE_CONTACT "The Mullion project" CACHE STRING
    "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "make several screens or projectors look like one picture")
set(CPACK_PACKAGE_DESCRIPTION "Plays video and stills across a wall of displays, and matches their
colour, warps and blends them in real time. It uses an NVIDIA GPU where
the driver is installed, and otherwise the CPU.")
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so is invisible to dpkg-shlibdeps.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libxcursor1, libxi6, libxinerama1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-droid-fallback")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nvidia-driver, libcuda1, libnvcuvid1, libnvidia-ml1")
include(CPack)
