cmake_minimum_required(VERSION 3.18)
project(blas_conformance C CXX)

set(BLAS_LIBRARY "" CACHE FILEPATH "The shared library to test")
option(BLAS_COMPLETE "Fail, rather than skip, if the library lacks a name" OFF)
if(NOT BLAS_LIBRARY)
  message(FATAL_ERROR "Name the library to test: -DBLAS_LIBRARY=/path/to/libblas.so")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-O2 -Wall -Wextra -Wno-missing-field-initializers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp model/*.cpp routines/*.cpp harness/*.c harness/*.cpp aspects/*.cpp)
add_executable(conformance ${sources})
target_include_directories(conformance PRIVATE .)
# Complex products are the plain four, with no recovery of infinities.
target_compile_options(conformance PRIVATE -fcx-limited-range)
target_link_libraries(conformance PRIVATE ${CMAKE_DL_LIBS})
# The library must find our error handlers. The C++ runtime is linked in, so the binary can be copied elsewhere.
set_target_properties(conformance PROPERTIES ENABLE_EXPORTS ON)
target_link_options(conformance PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

enable_testing()
configure_file(discover.cmake.in discover.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/discover.cmake)
add_subdirectory(faults)
