#include <sumfact/detail/processor.hpp>

#include <string>

#include <sumfact/path.hpp>

namespace sumfact::detail {

void require(std::span<const Extension> extensions) {
  std::string missing;
  for (const Extension& extension : extensions) {
    if (extension.is_needed && !extension.is_present) {
      missing.append(" ").append(extension.name);
    }
  }
  if (!missing.empty()) {
    throw Unavailable(
        "sumfact: this processor lacks instructions that the library was built with:" + missing +
        ". Build it with a SUMFACT_HOST_ARCH that all your nodes have, such as x86-64-v3");
  }
}

void check_processor() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // A basis may be made before main starts.
  const bool* needed = compiled_extensions;
#define SUMFACT_DESCRIBE(name, macro) \
  {name, *needed++, static_cast<bool>(__builtin_cpu_supports(name))},
  const Extension all[] = {SUMFACT_FOR_EACH_X86_EXTENSION(SUMFACT_DESCRIBE)};
#undef SUMFACT_DESCRIBE
  require(all);
#endif
}

}  // namespace sumfact::detail
