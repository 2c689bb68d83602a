# Runs the mesh_volume in PROGRAM on files that it writes into WORK.
cmake_minimum_required(VERSION 3.25)

function(expect pattern)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT output MATCHES "${pattern}")
    message(SEND_ERROR "With \"${ARGN}\", expected \"${pattern}\" in:\n${output}")
  endif()
endfunction()

function(expect_of_file pattern contents)
  file(WRITE "${WORK}/mesh.nodes" "${contents}")
  expect("${pattern}" "${WORK}/mesh.nodes" 2)
endfunction()

expect("error +[0-9.]+e-1[0-9]")
expect("usage" one)
expect("cannot be read" "${WORK}/missing" 2)

# A trapezium.
set(area "volume +(3|3.00000000000000[0-9]*|2.99999999999999[0-9]*) in 1 elements")
string(ASCII 239 187 191 byte_order_mark)
expect_of_file("${area}" "0 0\n4 0\n0 1\n2 1\n")
expect_of_file("${area}" "${byte_order_mark}# x, y\r\n0,0\r\n\r\n+4,\t0\r\n0,1\r\n2e0,1")
expect_of_file("${area}" "0 0\r0 1\r4 0\r2 1\r")
expect_of_file("${area}" "\"0\";\"0\"\n4;0\n0;1\n2;1\n")
expect_of_file("nodes:1: expected 1 to 3 numbers.*decimal points" "0,0;0,0\n4,0;0,0\n")
expect_of_file("nodes:2: expected a number, got \"nan\"" "0 0\nnan 0\n")
expect_of_file("nodes:2: expected 1 to 3 numbers" "0 0\n4\n")
expect_of_file("whole elements of 4 nodes, got 3 rows" "0 0\n4 0\n0 1\n")
expect("NODES_PER_AXIS: expected a number" "${WORK}/mesh.nodes" two)
