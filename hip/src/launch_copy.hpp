#pragma once

#include <sumfact/detail/copy.hpp>

#include "built.hpp"

namespace sumfact::hip::detail {

template <class Scalar>
void launch_copy(Queue queue, const Batch<Scalar>& batch, int item_size) {
  for_each_copy(batch, item_size, copy_threads, [&](Copy<Scalar> work, int chunks) {
    void* arguments[] = {&work};
    runtime::launch(queue, copy_kernel<Scalar>(),
                    {chunks, static_cast<int>(work.batch.groups), copy_threads}, arguments);
  });
}

}  // namespace sumfact::hip::detail
