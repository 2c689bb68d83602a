# Runs the bakeoff program in PROGRAM, and checks the order at which its printed error falls.
cmake_minimum_required(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/../command/expect.cmake")

# CMake computes with integers alone, so the error is returned in units of 1e-12.
function(solve result cells)
  expect(0 "GDoF/s: [0-9]" --problem 3 --degree 3 --cells ${cells})
  if(NOT out MATCHES "L2 error: ([1-9])[.]([0-9][0-9])[0-9]*e-0([1-9])")
    message(FATAL_ERROR "Expected an error from 1e-9 to 1 in:\n${out}")
  endif()
  math(EXPR zeros "10 - ${CMAKE_MATCH_3}")
  string(REPEAT 0 ${zeros} scale)
  set(${result} "${CMAKE_MATCH_1}${CMAKE_MATCH_2}${scale}" PARENT_SCOPE)
endfunction()

solve(coarse 4)
solve(fine 8)
math(EXPR ratio "${coarse} / ${fine}")
if(ratio LESS 13 OR ratio GREATER 19)  # That is order 4, within 0.3.
  message(SEND_ERROR "Halving the cells should divide the error by about 16, not ${ratio}")
endif()

expect(0 "l2_error" --preconditioner multigrid --degree 8 --cells 3 --json)
string(JSON iterations GET "${out}" iterations)
string(JSON rate GET "${out}" unknowns_solved_per_second)
if(iterations GREATER 15 OR NOT rate GREATER 0)
  message(SEND_ERROR "Expected at most 15 iterations, and a rate, in:\n${out}")
endif()

expect(2 "multigrid" --preconditioner ilu)
expect(1 "still above the tolerance" --cells 2 --max-iterations 1)
expect(2 "--tolerance must be from" --tolerance nan)
expect_full_disk_reported(--cells 1)
