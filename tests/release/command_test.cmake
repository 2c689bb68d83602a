# Holds what a script written for 0.1.0 relies on in the sumfact command, PROGRAM, and in the bakeoff
# example, BAKEOFF, if that is given: subcommands, flags, exit codes and JSON keys. A later release may
# add to these. HAS_HIP says whether PROGRAM has the HIP path, and WORK is a folder to run in.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../command/expect.cmake")

# The object at `place` in `out` has each further argument as a key, with a type that matches `types`.
function(expect_keys place types)
  foreach(key IN LISTS ARGN)
    string(JSON type ERROR_VARIABLE missing TYPE "${out}" ${place} ${key})
    if(NOT type MATCHES "^(${types})$")
      message(SEND_ERROR "Expected ${types} for \"${key}\" at \"${place}\" of:\n${out}")
    endif()
  endforeach()
endfunction()

set(version "^[0-9]+[.][0-9]+[.][0-9]+")
set(tiny --megabytes 0.01)
set(verbs interp grad interp_transpose grad_transpose)
set(paths portable)
if(HAS_HIP)
  list(APPEND paths hip)
endif()

# Help. No input makes a sound build give a wrong result, so only the help can hold exit code 1.
expect(0 "${version}" --version)
foreach(help -h --help)
  expect(0 "0 success, 1 a wrong result, 2 bad input, 3 cannot run here" ${help})
  foreach(command info check bench tune)
    expect(0 "${command}.*--json" ${command} ${help})
  endforeach()
endforeach()

# info, with --json on either side of it.
foreach(arguments "--json;info" "info;--json")
  expect(0 "" ${arguments})
  expect_json("${version}" version)
endforeach()
expect_json("${version}" kokkos)
expect_keys("" STRING default_space device grad_of_3d_p4q5)
expect_keys("" NUMBER host_threads)
expect_keys("" ARRAY spaces paths built_shapes)
expect_keys("" NULL tuning)
if(HAS_HIP)
  expect_json("^hip$" paths 1)
  expect_keys("" STRING architecture)
  expect_keys("" "STRING|NULL" cache)
  string(JSON device GET "${out}" device)
  string(JSON architecture GET "${out}" architecture)
else()
  expect_keys("" NULL architecture cache)
endif()

# check
expect(0 "" check 1d-p2q2 --json)
expect_keys("" BOOLEAN passed)
expect_keys("" ARRAY shapes unchecked)
expect_json("^1d-p2q2$" shapes 0 shape)
expect_keys("shapes;0" BOOLEAN passed)
expect_keys("shapes;0" NUMBER comparisons)
expect_keys("shapes;0" ARRAY skipped)
expect_keys("shapes;0;worst" STRING verb call kernel against)
expect_keys("shapes;0;worst" NUMBER element component direction point value expected error tolerance)

# bench
expect(0 "" bench 1d-p2q2 ${tiny} --json)
expect_keys("" STRING space)
expect_keys("" NUMBER copy_gb_per_s)
foreach(verb IN LISTS verbs)
  list(FIND verbs ${verb} row)
  expect_json("^1d-p2q2$" rows ${row} shape)
  expect_json("^${verb}$" rows ${row} verb)
  expect_json("^(portable|hip)$" rows ${row} faster)
  foreach(path IN LISTS paths)
    expect_keys("rows;${row};${path}" NUMBER gb_per_s share)
  endforeach()
endforeach()

# Shapes are read in order before any runs, so a bad last one shows at no cost that the rest are good.
foreach(command check bench tune)
  expect(2 "shape \"last\"" ${command} 3d-p4q5 2d-p3q3-float-collocated-symmetric p4q5-p2q3
         p2q3-p4q2-p3q3 dense-3d-p10q14 dense-2d-p3q4-float last)
endforeach()

# An error is JSON too, whether the parser or the library finds it.
expect(2 "" info --no-such-flag --json)
expect_json("no-such-flag" error)
set(ENV{SUMFACT_PATH} portible)
expect(2 "" info --json)
expect_json("SUMFACT_PATH" error)
unset(ENV{SUMFACT_PATH})

if(NOT HAS_HIP)
  # Exit code 3, and not 2, shows that the flags were understood.
  foreach(output -o --output)
    expect(3 "" tune 1d-p2q2 ${tiny} ${output} tuning.json --json)
    expect_keys("" STRING error)
  endforeach()
else()
  foreach(output -o --output)
    expect(2 "missing/tuning[.]json" tune 1d-p2q2 ${tiny} ${output} missing/tuning.json)
  endforeach()
  expect(0 "" tune 1d-p2q2-collocated ${tiny} --json)
  expect_json("/sumfact-tuning[.]json$" file)
  expect_keys("" ARRAY gains)
  # Which kernels win depends on the timings, and at times none does.
  string(JSON gains LENGTH "${out}" gains)
  if(gains GREATER 0)
    expect_json("^1d-p2q2-collocated$" gains 0 shape)
    expect_json("^(interp|grad)(_transpose)?$" gains 0 verb)
    expect_json("^(right|strided)$" gains 0 layout)
    expect_keys("gains;0" NUMBER gain)
  endif()

  # A tuning file as 0.1.0 writes it can still be read.
  file(WRITE "${WORK}/released.json" "{
    \"format\": \"sumfact tuning\", \"version\": 1,
    \"architecture\": \"${architecture}\", \"device\": \"${device}\",
    \"kernels\": [{\"shape\": \"1d-p2q2-symmetric\", \"scalar\": \"double\", \"verb\": \"grad\",
                   \"layout\": \"right\", \"mapping\": \"lines\", \"items\": 10, \"threads\": 128,
                   \"streaming\": false}]}")
  set(ENV{SUMFACT_TUNING} released.json)
  expect(0 "" info --json)
  expect_json("^released[.]json$" tuning)
  unset(ENV{SUMFACT_TUNING})

  # The variables that only the HIP path reads. With these, it cannot get kernels for an unlisted shape.
  set(ENV{SUMFACT_CACHE_DIR} "${WORK}/cache")
  expect(0 "" info --json)
  expect_json("/cache$" cache)
  set(ENV{SUMFACT_CACHE} off)
  expect(0 "" info --json)
  expect_keys("" NULL cache)
  set(ENV{SUMFACT_JIT} off)
  expect(3 "" bench 1d-p2q7 ${tiny} --json)
  expect_json("SUMFACT_JIT" error)
  unset(ENV{SUMFACT_JIT})
endif()

if(BAKEOFF)
  set(PROGRAM "${BAKEOFF}")
  foreach(help -h --help)
    expect(0 "0 success, 1 no convergence, 2 bad input, 3 cannot run here" ${help})
  endforeach()

  # There are (cells * degree + 1)^3 nodes, and the even problems have three components.
  set(small --degree 2 --cells 2)
  set(figures "\niterations: [0-9]+\nGDoF/s: [^\n]+\nL2 error: [0-9]")
  foreach(problem 1 3 5)
    expect(0 "unknowns: 125${figures}" --problem ${problem} ${small})
  endforeach()
  foreach(problem 2 4 6)
    expect(0 "unknowns: 375${figures}" --problem ${problem} ${small})
  endforeach()
  expect(1 "iterations: 1\n" ${small} --max-iterations 1)
  expect(0 "iterations: 1\n" ${small} --max-iterations 1 --tolerance 0.9)
  expect(2 "--problem" --problem 7)
  # Whatever the library throws gives exit code 3, and this is the cheapest way to make it throw.
  set(ENV{SUMFACT_PATH} portible)
  expect(3 "SUMFACT_PATH" ${small})
endif()
