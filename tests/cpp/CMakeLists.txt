find_path(DOCTEST_FOLDER doctest/doctest.h REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS *.cpp)
add_executable(galpi_tests ${tests})
target_include_directories(galpi_tests PRIVATE ${PROJECT_SOURCE_DIR}/cpp/src)
# A copy, so that a cross-compiler does not see the host's other headers.
configure_file(${DOCTEST_FOLDER}/doctest/doctest.h include/doctest/doctest.h COPYONLY)
target_include_directories(galpi_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(galpi_tests PRIVATE galpi)
add_test(NAME galpi_tests COMMAND galpi_tests)
