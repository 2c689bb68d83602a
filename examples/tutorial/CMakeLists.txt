cmake_minimum_required(VERSION 3.25)
project(tutorial LANGUAGES CXX)

find_package(sumfact REQUIRED)

add_executable(tutorial tutorial.cpp)
target_link_libraries(tutorial PRIVATE sumfact::sumfact)
