# Affine, multilinear and curved elements each have a loop over their points, in each of two operators.
file(STRINGS "${REPORT}" loops REGEX "physics_kernels.hpp.*loop vectorized using 32 byte")
list(LENGTH loops count)
if(count LESS 6)
  message(FATAL_ERROR "Only ${count} of the 6 loops around the physics are vectorized: see ${REPORT}")
endif()
