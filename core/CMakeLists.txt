find_package(Eigen3 REQUIRED NO_MODULE)

add_library(sumfact_core STATIC
  src/arguments.cpp
  src/array.cpp
  src/basis_1d.cpp
  src/check/call.cpp
  src/check/oracle.cpp
  src/check/report.cpp
  src/check/tolerance.cpp
  src/dense_tables.cpp
  src/path.cpp
  src/point_arguments.cpp
  src/quadrature.cpp
  src/reference.cpp
  src/solves.cpp
  src/tensor_tables.cpp)
sumfact_public_headers(sumfact_core "${CMAKE_CURRENT_SOURCE_DIR}/include")
sumfact_warnings(sumfact_core)
target_compile_features(sumfact_core PUBLIC cxx_std_20)

# Eigen is for host code in sources only, also under a GPU's compiler. Users of an install need none.
target_include_directories(sumfact_core SYSTEM PRIVATE
                           "$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(sumfact_core PRIVATE EIGEN_NO_CUDA EIGEN_NO_HIP)
