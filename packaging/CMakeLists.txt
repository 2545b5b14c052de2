include(GNUInstallDirs)

install(TARGETS usher)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/manifests ${PROJECT_SOURCE_DIR}/examples
  DESTINATION ${CMAKE_INSTALL_DATADIR}/usher)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The usher project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Kubernetes admission webhook for colocated workloads")
set(CPACK_PACKAGE_DESCRIPTION "Mutates and validates pods and the objects of Koordinator, Katalyst and KOSMOS,
as a server or offline on manifests.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
