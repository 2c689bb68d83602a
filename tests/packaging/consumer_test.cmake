# Builds and runs the consumer in WORK, getting sumfact by WAY from SOURCE or its build in BINARY.
cmake_minimum_required(VERSION 3.25)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(build_and_run)
  run("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}/consumer" -B build -G "${GENERATOR}" ${ARGN}
      "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_CXX_FLAGS=${FLAGS}"
      -DWITH_PETSC=${HAS_PETSC} -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)
  run("${CMAKE_COMMAND}" --build build --parallel 2)
  run("${WORK}/build/consumer")
  if(HAS_PETSC)
    execute_process(COMMAND "${WORK}/build/parallel_consumer" "${SOURCE}/examples/petsc/meshes/disk-tri3.msh"
                    WORKING_DIRECTORY "${WORK}" OUTPUT_VARIABLE said COMMAND_ERROR_IS_FATAL ANY)
    if(NOT said MATCHES "The integral of u is 0.0245[45]")
      message(FATAL_ERROR "The integral should be pi / 128: ${said}")
    endif()
  endif()
endfunction()

file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")

if(WAY STREQUAL "install")
  run("${CMAKE_COMMAND}" --install "${BINARY}" --prefix "${WORK}/first place")
  file(RENAME "${WORK}/first place" "${WORK}/moved here")
  set(options "-DCMAKE_PREFIX_PATH=${WORK}/moved here")
elseif(WAY STREQUAL "archive")
  run("${CMAKE_CPACK_COMMAND}" --config "${BINARY}/CPackConfig.cmake"
      -D CPACK_PACKAGE_FILE_NAME=sumfact)
  file(ARCHIVE_EXTRACT INPUT "${WORK}/sumfact.tar.gz" DESTINATION "${WORK}/unpacked")
  set(options "-DCMAKE_PREFIX_PATH=${WORK}/unpacked/sumfact")
else()
  # A repository of the sources as they are now, committed or not.
  file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/LICENSE" "${SOURCE}/cmake" "${SOURCE}/core"
            "${SOURCE}/hip" "${SOURCE}/kokkos" "${SOURCE}/petsc" DESTINATION "${WORK}/repository")
  run(git -C repository init --quiet --initial-branch=main)
  run(git -C repository add .)
  run(git -C repository -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false
      commit --quiet --message sources)
  set(options "-DGIT_URL=file://${WORK}/repository" "-DKokkos_DIR=${KOKKOS}" -DSUMFACT_SHAPES=3d-p4q5)
endif()

build_and_run(${options})

if(WAY STREQUAL "source")
  # The fetched sources then serve as a subdirectory, with no listed shape. They are built in the
  # same place as before, so only what the shape list changes is compiled again.
  build_and_run(-DGIT_URL= "-DSOURCE_FOLDER=${WORK}/build/_deps/sumfact-src" -DSUMFACT_SHAPES=)
elseif(WAY STREQUAL "install")
  if(HAS_COMMAND)
    run("${WORK}/moved here/bin/sumfact" info)
  endif()
  run("${CMAKE_COMMAND}" -S "${SOURCE}/examples/tutorial" -B tutorial -G "${GENERATOR}" ${options}
      "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_CXX_FLAGS=${FLAGS}")
  run("${CMAKE_COMMAND}" --build tutorial)
  run("${WORK}/tutorial/tutorial")
endif()
