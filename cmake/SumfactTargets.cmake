# What all of the project's targets share.

function(sumfact_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${SUMFACT_WERROR}>:-Werror>)
endfunction()

function(sumfact_public_headers target folder)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>"
                                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endfunction()

function(sumfact_host_arch target)
  if(SUMFACT_HOST_ARCH)
    target_compile_options(${target} PRIVATE -march=${SUMFACT_HOST_ARCH} -ffp-contract=fast)
  endif()
endfunction()
