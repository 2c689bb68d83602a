# The shape list, and the sources that specialize a path's kernels from it.

# Shapes of every kind that kernels tell apart, and few enough to build quickly.
set(SUMFACT_SHORT_SHAPES
    1d-p2q2 1d-p3q3-float 2d-p1q1 2d-p2q5 2d-p3q3-collocated 2d-p7q6-float-symmetric
    3d-p2q3 3d-p3q3-collocated-symmetric 3d-p4q2 3d-p4q5 3d-p5q6-symmetric p2q3-p4q1-p3q4
    CACHE INTERNAL "")

# Expands the words `default` and `short`.
function(sumfact_expand_shapes result)
  set(shapes "")
  foreach(word IN LISTS ARGN)
    if(word STREQUAL "default")
      foreach(p RANGE 2 9)
        math(EXPR q "${p} + 1")
        foreach(dim 2d 3d)
          list(APPEND shapes ${dim}-p${p}q${p} ${dim}-p${p}q${p}-collocated ${dim}-p${p}q${q})
        endforeach()
        if(p GREATER 7)  # From here on, a GPU needs the halved arithmetic to keep up with memory.
          list(APPEND shapes 3d-p${p}q${p}-symmetric 3d-p${p}q${p}-collocated-symmetric
                             3d-p${p}q${q}-symmetric)
        endif()
      endforeach()
    elseif(word STREQUAL "short")
      list(APPEND shapes ${SUMFACT_SHORT_SHAPES})
    else()
      list(APPEND shapes "${word}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES shapes)
  set(${result} "${shapes}" PARENT_SCOPE)
endfunction()

# At points, only the nodes of a shape matter.
function(sumfact_nodal_shapes result)
  sumfact_expand_shapes(shapes ${ARGN})
  list(TRANSFORM shapes REPLACE "p([0-9]+)q[0-9]+" "p\\1q\\1")
  list(TRANSFORM shapes REPLACE "-collocated|-symmetric" "")
  set(${result} "${shapes}" PARENT_SCOPE)
endfunction()

# The axes of the shapes, each as a 1D shape.
function(sumfact_axis_shapes result)
  sumfact_expand_shapes(shapes ${ARGN})
  set(all "")
  foreach(shape IN LISTS shapes)
    sumfact_shape_members(checked "${shape}")
    string(REGEX MATCHALL "p[0-9]+q[0-9]+" axes "${shape}")
    # The collocated derivative is square.
    list(TRANSFORM axes REPLACE "p[0-9]+q([0-9]+)" "p\\1q\\1" OUTPUT_VARIABLE squares)
    list(APPEND axes ${squares})
    list(TRANSFORM axes PREPEND "1d-")
    if(shape MATCHES "-float")
      list(TRANSFORM axes APPEND "-float")
    endif()
    list(APPEND all ${axes})
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# The members of the struct that stands for a shape in C++.
function(sumfact_shape_members result shape)
  set(axis "p[1-9][0-9]?[0-9]?q[1-9][0-9]?[0-9]?")
  set(sizes "[123]d-${axis}|${axis}-${axis}|${axis}-${axis}-${axis}")
  if(NOT shape MATCHES "^(${sizes})(-float)?(-collocated)?(-symmetric)?$")
    message(FATAL_ERROR "SUMFACT_SHAPES: expected default, short, or a shape such as 3d-p4q5, "
                        "2d-p3q3-float-collocated-symmetric or p4q5-p2q3, got \"${shape}\"")
  endif()

  string(REGEX MATCHALL "${axis}" axes "${shape}")
  set(flags "")
  if(shape MATCHES "^([123])d")
    string(REPEAT "${axes};" ${CMAKE_MATCH_1} axes)
    list(POP_BACK axes)
    string(APPEND flags ", .uniform = true")
  endif()
  foreach(flag collocated symmetric)
    if(shape MATCHES "-${flag}")
      string(APPEND flags ", .${flag} = true")
    endif()
  endforeach()

  list(LENGTH axes dim)
  list(APPEND axes p1q1 p1q1)
  list(SUBLIST axes 0 3 axes)
  list(TRANSFORM axes REPLACE "p(.+)q.+" "\\1" OUTPUT_VARIABLE nodes)
  list(TRANSFORM axes REPLACE "p.+q(.+)" "\\1" OUTPUT_VARIABLE points)
  foreach(size IN LISTS nodes points)
    if(size GREATER 256 OR (dim GREATER 1 AND size GREATER 32))
      message(FATAL_ERROR "SUMFACT_SHAPES: expected sizes up to 32, or 256 in 1D, got ${shape}")
    endif()
  endforeach()
  if(shape MATCHES "-collocated" AND NOT nodes STREQUAL points)
    message(FATAL_ERROR "SUMFACT_SHAPES: expected P = Q in a collocated shape, got ${shape}")
  endif()

  list(JOIN nodes ", " nodes)
  list(JOIN points ", " points)
  set(scalar double)
  if(shape MATCHES "-float")
    set(scalar float)
  endif()
  set(${result} "  using Scalar = ${scalar};
  static constexpr detail::Shape shape{
      .dim = ${dim}, .nodes = {${nodes}}, .points = {${points}}${flags}};" PARENT_SCOPE)
endfunction()

# Writes the sources that fill one registry (see sumfact/detail/registry.hpp) with SHAPES, and lists
# them in `result`. HEADER declares, in NAMESPACE, the registry's TYPE, the FUNCTION that returns it,
# and `register_shape`. The sources go to FOLDER in the current binary folder.
function(sumfact_generate_registry result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;HEADER;NAMESPACE;TYPE;FUNCTION" "SHAPES")
  sumfact_expand_shapes(shapes ${arg_SHAPES})
  list(LENGTH shapes count)

  # A source file costs seconds before its first kernel, so each shard takes many shapes. They are
  # dealt out in turn, to spread the large ones.
  set(shapes_per_shard 16)
  math(EXPR last_shard "(${count} - 1) / ${shapes_per_shard}")
  set(index 0)
  foreach(shape IN LISTS shapes)
    math(EXPR shard "${index} % (${last_shard} + 1)")
    math(EXPR index "${index} + 1")
    sumfact_shape_members(members "${shape}")
    string(MAKE_C_IDENTIFIER "shape_${shape}" name)
    string(APPEND structs_${shard} "struct ${name} {\n${members}\n};\n")
    string(APPEND calls_${shard} "  register_shape<listed::${arg_FUNCTION}_${shard}::${name}>(registry);\n")
  endforeach()

  set(sources "")
  set(declarations "")
  set(fills "")
  set(definition "")
  foreach(shard RANGE ${last_shard})
    string(APPEND fills "    fill_${arg_FUNCTION}_${shard}(filled);\n")
    if(shard EQUAL last_shard)  # It also defines the function, which calls every shard.
      set(definition "\n${declarations}const ${arg_TYPE}& ${arg_FUNCTION}() {
  static const ${arg_TYPE} registry = [] {\n    ${arg_TYPE} filled;\n${fills}    return filled;\n  }();
  return registry;\n}\n")
    endif()
    string(APPEND declarations "void fill_${arg_FUNCTION}_${shard}(${arg_TYPE}& registry);\n")
    set(structs "${structs_${shard}}")
    set(calls "${calls_${shard}}")
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${arg_FOLDER}/${arg_FUNCTION}_${shard}.cpp")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shard.cpp.in" "${source}" @ONLY)
    list(APPEND sources "${source}")
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()
