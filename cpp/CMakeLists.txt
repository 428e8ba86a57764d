include(GNUInstallDirs)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp src/*/*.cpp)
add_library(galpi STATIC ${sources})
add_library(galpi::galpi ALIAS galpi)
target_include_directories(galpi
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_compile_features(galpi PUBLIC cxx_std_17)
target_link_libraries(galpi PUBLIC Threads::Threads)
if(GALPI_SANITIZE)
  target_link_options(galpi INTERFACE -fsanitize=${GALPI_SANITIZE})
endif()

# Every kernel is compiled once per instruction set; src/simd/dispatch.cpp chooses at run time.
file(GLOB kernels CONFIGURE_DEPENDS src/simd/kernels/*.cpp)
function(add_kernels level)
  add_library(galpi_${level} OBJECT ${kernels})
  target_include_directories(galpi_${level} PRIVATE include src)
  target_compile_definitions(galpi_${level} PRIVATE GALPI_LEVEL=k${level})
  target_compile_options(galpi_${level} PRIVATE ${ARGN})
  target_sources(galpi PRIVATE $<TARGET_OBJECTS:galpi_${level}>)
endfunction()
add_kernels(Baseline)
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ cstddef GALPI_X86_64)
if(GALPI_X86_64)
  add_kernels(Avx2 -mavx2 -mbmi -mbmi2)
  add_kernels(Avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2)
  if(MSVC)
    # __builtin_cpu_supports needs Clang's runtime, which clang-cl does not link by itself.
    execute_process(
      COMMAND ${CMAKE_CXX_COMPILER} /clang:--rtlib=compiler-rt /clang:-print-libgcc-file-name
      OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(TO_CMAKE_PATH "${builtins}" builtins)
    target_link_libraries(galpi PRIVATE "${builtins}")
  endif()
endif()

if(GALPI_PYTHON)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${bindings})
  target_link_libraries(_core PRIVATE galpi)
endif()

if(SKBUILD)
  install(TARGETS _core DESTINATION galpi)
  install(FILES ${PROJECT_SOURCE_DIR}/corpora/sample.jsonl DESTINATION galpi)
else()
  include(CMakePackageConfigHelpers)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/galpi)
  write_basic_package_version_file(galpiConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(TARGETS galpi EXPORT galpiTargets)
  install(DIRECTORY include/galpi TYPE INCLUDE)
  install(EXPORT galpiTargets NAMESPACE galpi:: DESTINATION ${package_folder})
  install(FILES galpiConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/galpiConfigVersion.cmake
          DESTINATION ${package_folder})
endif()
