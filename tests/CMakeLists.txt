# Tests of the built library, from outside. `make test` configures and runs them.
cmake_minimum_required(VERSION 3.20)
project(tileblas_tests C CXX)
enable_testing()

get_filename_component(SOURCE_ROOT .. ABSOLUTE)
set(TILEBLAS_BUILD ${SOURCE_ROOT}/build CACHE PATH "Where `make` put lib/ and bin/")
set(TILEBLAS_LIBRARY ${TILEBLAS_BUILD}/lib/libtileblas.so)
set(PRELOAD LD_PRELOAD=${TILEBLAS_LIBRARY})
set(INSTRUCTION_SETS portable avx2 avx512)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O1 -Wall -Wextra -Werror)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)

add_library(tileblas::tileblas SHARED IMPORTED)
add_library(tileblas::static STATIC IMPORTED)
set_target_properties(tileblas::tileblas PROPERTIES IMPORTED_LOCATION ${TILEBLAS_LIBRARY})
set_target_properties(tileblas::static PROPERTIES IMPORTED_LOCATION ${TILEBLAS_BUILD}/lib/libtileblas.a
                      INTERFACE_LINK_LIBRARIES "m;${CMAKE_DL_LIBS};Threads::Threads")
include_directories(${SOURCE_ROOT}/include)

add_subdirectory(support)
add_subdirectory(abi)
add_subdirectory(process)
