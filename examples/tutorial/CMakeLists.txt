cmake_minimum_required(VERSION 3.25)
project(tutorial LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)  # As Kokkos asks.
find_package(sumfact REQUIRED)

add_executable(tutorial tutorial.cpp)
target_link_libraries(tutorial PRIVATE sumfact::sumfact)
