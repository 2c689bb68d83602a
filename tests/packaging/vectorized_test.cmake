# Affine, multilinear and curved elements each have a loop over their points.
file(STRINGS "${REPORT}" loops REGEX "physics_kernels.hpp.*loop vectorized using 32 byte")
list(LENGTH loops count)
if(count LESS 3)
  message(FATAL_ERROR "Only ${count} of the 3 loops around the physics are vectorized: see ${REPORT}")
endif()
