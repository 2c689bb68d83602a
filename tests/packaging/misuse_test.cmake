# Compiles the mistakes of misuse.cpp in the build folder BINARY, and looks for each one's message.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${CMAKE_COMMAND}" --build "${BINARY}" --target misuse
                RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(result EQUAL 0)
  message(FATAL_ERROR "The mistakes compiled")
endif()

set(messages
  "du must have one rank more"
  "uq must have the rank of u"
  "a View must hold the scalar type"
  "an output View must not be const"
  "the physics must be callable, as const, with"
  "on a Geometry the physics must be callable"
  "on interior faces the physics must be callable"
  "a field of vectors needs a VectorBasis"
  "at points the physics must be callable"
  "an operator on a DenseBasis takes inputs"
  "apply_operator takes a TensorBasis"
  "x and y must each be a View"
  "the basis of a field must be a TensorBasis or a DenseBasis"
  "the physics must take each output as Out&"
  "beside a linearized input, each other field"
  "a linearized input and all outputs hold Dual"
  "only an input can be linearized"
  "inputs and outputs are fields, or else point data"
  "an operator with no Geometry needs a field")
if(HAS_DEVICE)
  list(APPEND messages "the execution space of the basis cannot reach")
endif()
foreach(message IN LISTS messages)
  # Compilers also quote the source, so the message must be on the line of an error.
  if(NOT output MATCHES "error[^\n]*sumfact: ${message}")
    message(SEND_ERROR "Expected \"${message}\" in:\n${output}")
  endif()
endforeach()
if(NOT output MATCHES "PhysicsMustTake<[^\n]*Values<sumfact::Dual<double>, 3")
  message(SEND_ERROR "Expected the types of the right signature in:\n${output}")
endif()
