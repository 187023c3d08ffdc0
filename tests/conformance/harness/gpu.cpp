#include "harness/gpu.hpp"

#include "harness/library.hpp"
#include "model/failure.hpp"

namespace {

template <class... Arguments> int try_driver(const char *name, Arguments... arguments) {
    static const Library cuda("libcuda.so.1");
    void *function = cuda.find(name);
    require(function, "the driver lacks ", name);
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments> void driver(const char *name, Arguments... arguments) {
    const int status = try_driver(name, arguments...);
    require(status == 0, name, " returned ", status);
}

void *primary_context() {
    int device = 0;
    void *context = nullptr;
    driver("cuInit", 0u);
    driver("cuDeviceGet", &device, 0);
    driver("cuDevicePrimaryCtxRetain", &context, device);
    // Small allocations share a page, which this one keeps mapped.
    std::uintptr_t anchor = 0;
    driver("cuCtxSetCurrent", context);
    driver("cuMemAlloc_v2", &anchor, std::size_t(1));
    return context;
}

} // namespace

GpuCopy::GpuCopy(const Buffer &buffer)
    : GpuCopy(buffer.region->own, buffer.extents.front().end - buffer.extents.front().begin,
              buffer.extents.front().begin) {}

GpuCopy::GpuCopy(void *start, std::size_t bytes, std::size_t offset)
    : offset(offset), bytes(bytes), host(static_cast<std::byte *>(start) + offset) {
    static void *const context = primary_context();
    driver("cuCtxSetCurrent", context);
    driver("cuMemAlloc_v2", &address, bytes);
    driver("cuMemcpyHtoD_v2", address, host, bytes);
    // A copy from pageable memory may return before it has arrived.
    driver("cuCtxSynchronize");
}

GpuCopy::~GpuCopy() { try_driver("cuMemFree_v2", address); }

void GpuCopy::fetch() const {
    driver("cuCtxSynchronize");
    driver("cuMemcpyDtoH_v2", host, address, bytes);
}
