// This is compiled with the options of the host kernels.
#include <sumfact/detail/processor.hpp>

// A macro that is not defined is left as its own name.
#define SUMFACT_QUOTE(text) #text
#define SUMFACT_IS_DEFINED(name, macro) SUMFACT_QUOTE(macro)[0] == '1',

constinit const bool sumfact::detail::compiled_extensions[] = {
    SUMFACT_FOR_EACH_X86_EXTENSION(SUMFACT_IS_DEFINED)};
