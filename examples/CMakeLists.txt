# The examples, on an installed tileblas:  cmake -S examples -B DIR -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(tileblas_examples C CXX)
find_package(tileblas 0.1 REQUIRED)

add_executable(multiply multiply.c)
target_link_libraries(multiply PRIVATE tileblas::tileblas)

add_executable(layouts layouts.c)
target_link_libraries(layouts PRIVATE tileblas::tileblas)

add_executable(solve solve.cpp)
target_link_libraries(solve PRIVATE tileblas::static)
