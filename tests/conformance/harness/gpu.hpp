// Copies of buffers in GPU memory, through NVIDIA's driver API.
#pragma once

#include "harness/arrays.hpp"

/// Some bytes, or a buffer's poisoned extent, in the primary context of the first GPU.
class GpuCopy {
  public:
    explicit GpuCopy(const Buffer &buffer);
    GpuCopy(void *start, std::size_t bytes, std::size_t offset = 0);
    GpuCopy(const GpuCopy &) = delete;
    ~GpuCopy();

    /// Stands for Buffer::view.
    std::byte *view() const { return reinterpret_cast<std::byte *>(address - offset); }
    /// Waits for the GPU, then copies back.
    void fetch() const;

  private:
    std::size_t offset, bytes;
    std::byte *host;
    std::uintptr_t address = 0;
};
