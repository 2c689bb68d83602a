# A user's project. It gets sumfact from SOURCE_FOLDER, from GIT_URL, or else from an install.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

set(SUMFACT_PETSC ${WITH_PETSC} CACHE BOOL "")
if(SOURCE_FOLDER)
  add_subdirectory("${SOURCE_FOLDER}" _deps/sumfact-build)
elseif(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(sumfact GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(sumfact)
else()
  find_package(sumfact 0.1 REQUIRED)
endif()

if(WITH_PETSC)
  add_executable(parallel_consumer ../../../examples/petsc/poisson.cpp)
  target_link_libraries(parallel_consumer PRIVATE sumfact::petsc)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE sumfact::sumfact)
