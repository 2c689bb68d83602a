# The tests and benchmarks use the problems too.
add_library(bakeoff_problems STATIC diagonal.cpp mass.cpp mesh.cpp poisson.cpp problem.cpp solve.cpp)
target_include_directories(bakeoff_problems INTERFACE ..)
target_link_libraries(bakeoff_problems PUBLIC sumfact::sumfact)
sumfact_warnings(bakeoff_problems)
sumfact_host_arch(bakeoff_problems)  # The physics is compiled here.

if(SUMFACT_COMMAND)  # It needs CLI11 too.
  add_executable(bakeoff main.cpp)
  target_link_libraries(bakeoff PRIVATE bakeoff_problems CLI11::CLI11)
  sumfact_warnings(bakeoff)
endif()
