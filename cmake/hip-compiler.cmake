# The compiler of the `hip` preset, unless the user has named one through CMAKE_CXX_COMPILER or CXX.
if(NOT CMAKE_CXX_COMPILER AND "$ENV{CXX}" STREQUAL "")
  set(CMAKE_CXX_COMPILER hipcc)
endif()
