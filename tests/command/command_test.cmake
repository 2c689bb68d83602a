# Runs the sumfact command in PROGRAM as a script would, in the folder WORK.
cmake_minimum_required(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/expect.cmake")

expect(0 "check.*bench.*tune.*Exit codes" --help)
expect(0 "--megabytes" bench --help)
expect(0 "version.*kokkos.*spaces.*paths +portable.*device.*cache.*built_shapes" info)
expect(0 "" --json info)
expect_json("^portable$" paths 0)

expect(0 "2d-p2q5: [0-9]+ comparisons passed.*\\[2/2\\]" check 2d-p2q5 dense-1d-p2q3)
expect(0 "" check --json 1d-p3q3-float)
expect_json("^ON$" passed)
expect_json("e-0[4-7]$|^0[.]000" shapes 0 worst tolerance)

expect(0 "portable GB/s +share.*1d-p2q2 +grad_transpose +[0-9.]+ +[0-9.]+" bench 1d-p2q2 --megabytes 0.01)
expect(0 "" bench 1d-p2q2 --megabytes 0.01 --json)
expect_json("[1-9]" rows 3 portable share)

expect(2 "expected info, check, bench or tune")
expect(2 "not expected: verify" verify)
expect(2 "shape \"3d-p4\": expected one such as" check 2d-p2q5 3d-p4)
expect(2 "at most 32 nodes" check 3d-p33q4)
expect(2 "as many points as nodes" bench 3d-p3q4-collocated)
expect(2 "megabytes" bench --megabytes 0)
expect(2 "megabytes must hold an element" bench 3d-p4q5 --megabytes 0.001)
expect(2 "" check --json "a\"b")
expect_json("shape \"a\"b\"" error)

if(NOT HAS_HIP)
  expect(0 "3d-p8q9: [0-9]+ comparisons passed.*All that was checked is right" check)
  expect(3 "only the HIP path has launch shapes" tune)
  return()
endif()

expect(2 "cannot be written" tune 1d-p2q2 --output missing/tuning.json)
expect(2 "a dense basis has no mappings" tune dense-1d-p2q3)
expect(0 "" tune 1d-p2q2-collocated --megabytes 0.01 --output "my tuning.json" --json)
expect_json("my tuning.json$" file)
file(GLOB files RELATIVE "${WORK}" "${WORK}/*")
if(NOT files STREQUAL "my tuning.json")
  message(SEND_ERROR "Expected the tuning file alone, got \"${files}\"")
endif()

set(ENV{SUMFACT_TUNING} "my tuning.json")
expect(0 "tuning +my tuning.json" info)
file(WRITE "${WORK}/my tuning.json" "{\"format\": \"sumfact tun")
expect(2 "my tuning.json\" is damaged" check 1d-p2q2)
