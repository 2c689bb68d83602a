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

expect(0 "comparisons passed" check raviart-thomas-2d-p2q2)
expect(0 "div_transpose" bench raviart-thomas-2d-p2q2 --megabytes 0.01)
expect(0 "operators-degree-1: [0-9]+ comparisons passed" check operators-degree-1)
expect(0 "" bench operators-degree-1 --megabytes 0.01 --json)
expect_json("^stokes$" operators 5 operator)
expect_json("[1-9]" operators 8 portable gdof_per_s)
expect(2 "operators-degree-N with N = 1, 2, 4 or 7" bench operators-degree-3)
expect(2 "2D or 3D" check nedelec-1d-p2q2)
expect(2 "expected info, check, bench or tune")
expect(2 "not expected: verify" verify)
expect(2 "shape \"3d-p4\": expected one such as" check 2d-p2q5 3d-p4)
expect(2 "at most 32 nodes" check 3d-p33q4)
expect(2 "as many points as nodes" bench 3d-p3q4-collocated)
expect(2 "megabytes" bench --megabytes 0)
expect(2 "megabytes must hold an element" bench 3d-p4q5 --megabytes 0.001)
expect(2 "" check --json "a\"b")
expect_json("shape \"a\"b\"" error)

expect_full_disk_reported(check 1d-p2q2 --json)
expect_full_disk_reported(info)
expect_full_disk_reported(--help)

if(NOT HAS_HIP)
  expect(0 "3d-p32q32: [0-9]+ comparisons passed" check 3d-p32q32)
  expect(0 "3d-p8q9: [0-9]+ comparisons passed.*All that was checked is right" check)
  expect(3 "only the HIP path has launch shapes" tune)
  return()
endif()

expect(0 "portable +hip +other_plan.*euler-faces +1 .*-DSUMFACT_OPERATOR_PLAN=(amd|nvidia)"
       bench operators-degree-1 --megabytes 0.01)
expect(2 "operators are not tuned" tune operators-degree-2)
expect(2 "cannot be written" tune 1d-p2q2 --output missing/tuning.json)
expect(2 "a dense basis has no mappings" tune dense-1d-p2q3)
expect(0 "" tune 1d-p2q2-collocated --megabytes 0.01 --output "my tuning.json" --json)
expect_json("my tuning.json$" file)
file(GLOB files RELATIVE "${WORK}" "${WORK}/*")
if(NOT files STREQUAL "my tuning.json")
  message(SEND_ERROR "Expected the tuning file alone, got \"${files}\"")
endif()

# Tuning one shape replaces its entries, and keeps those of another shape and of another scalar.
file(READ "${WORK}/my tuning.json" tuning)
set(rest [["verb": "grad", "layout": "right", "mapping": "lines", "items": 3, "threads": 64, "streaming": false}]])
string(JSON tuning SET "${tuning}" kernels "[
  {\"shape\": \"2d-p2q5-symmetric\", \"scalar\": \"double\", ${rest},
  {\"shape\": \"1d-p2q2-collocated-symmetric\", \"scalar\": \"float\", ${rest},
  {\"shape\": \"1d-p2q2-collocated-symmetric\", \"scalar\": \"double\", ${rest}]")
file(WRITE "${WORK}/my tuning.json" "${tuning}")
expect(0 "" tune 1d-p2q2-collocated --megabytes 0.01 --output "my tuning.json" --json)
string(JSON gains LENGTH "${out}" gains)
file(READ "${WORK}/my tuning.json" out)
expect_json("^2d-p2q5-symmetric$" kernels 0 shape)
expect_json("^float$" kernels 1 scalar)
string(JSON entries LENGTH "${out}" kernels)
math(EXPR kept "${entries} - ${gains}")
if(NOT kept EQUAL 2)
  message(SEND_ERROR "Expected two entries beside the ${gains} new ones in:\n${out}")
endif()

file(WRITE "${WORK}/notes.json" "{\"my\": \"notes\"}")
expect(2 "notes.json\" is not a file that `sumfact tune` wrote" tune 1d-p2q2 --output notes.json)
file(READ "${WORK}/notes.json" out)
expect_json("^notes$" my)

set(ENV{SUMFACT_TUNING} "my tuning.json")
expect(0 "tuning +my tuning.json" info)
file(WRITE "${WORK}/my tuning.json" "{\"format\": \"sumfact tun")
expect(2 "my tuning.json\" is damaged" check 1d-p2q2)
