# For scripts that run the program in PROGRAM as a user would, in a new folder WORK.
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
unset(ENV{SUMFACT_TUNING})

# Leaves the standard output in `out`.
function(expect code pattern)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} WORKING_DIRECTORY "${WORK}"
                  RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT result STREQUAL code OR NOT "${out}${err}" MATCHES "${pattern}")
    message(SEND_ERROR "With \"${ARGN}\", expected ${code} and \"${pattern}\", got ${result}:\n${out}${err}")
  endif()
  set(out "${out}" PARENT_SCOPE)
endfunction()

function(expect_json pattern)
  string(JSON value GET "${out}" ${ARGN})
  if(NOT value MATCHES "${pattern}")
    message(SEND_ERROR "Expected \"${pattern}\" at \"${ARGN}\" of:\n${out}")
  endif()
endfunction()

function(expect_full_disk_reported)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} OUTPUT_FILE /dev/full
                  RESULT_VARIABLE result ERROR_VARIABLE err)
  if(NOT result EQUAL 3 OR NOT err MATCHES "the output could not be written")
    message(SEND_ERROR "With \"${ARGN}\" on a full disk, expected 3 and a message, got ${result}:\n${err}")
  endif()
endfunction()
