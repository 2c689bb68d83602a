// Launches the kernel of a verb, which takes a batch and its tables.
#pragma once

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// A block of `threads` threads takes each chunk of `items` items. `tables` points to the kernel's
/// second argument.
template <class Scalar>
void launch_chunks(Queue queue, KernelHandle kernel, const Batch<Scalar>& batch, int items,
                   int threads, const void* tables) {
  for_each_launch(batch, items, 1, [&](Batch<Scalar> part, int chunks) {
    void* arguments[] = {&part, const_cast<void*>(tables)};
    runtime::launch(queue, kernel, {chunks, static_cast<int>(part.groups), threads}, arguments);
  });
}

}  // namespace sumfact::hip::detail
