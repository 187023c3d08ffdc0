#include "harness/region.hpp"

#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace {

/// Wide enough to catch an access that is a whole column out.
constexpr Index guard = 1 << 20;

void check(bool succeeded, const char *call) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

std::byte *map_guarded(int file, Index size, int protection) {
    void *reserved = mmap(nullptr, size + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    check(reserved != MAP_FAILED, "mmap");
    std::byte *view = static_cast<std::byte *>(reserved) + guard;
    check(mmap(view, size, protection, MAP_SHARED | MAP_FIXED | MAP_NORESERVE, file, 0) != MAP_FAILED, "mmap");
    return view;
}

} // namespace

Index Region::page() {
    static const Index bytes = sysconf(_SC_PAGESIZE);
    return bytes;
}

Region::Region(Index bytes) : size((bytes + page() - 1) / page() * page()) {
    const int file = memfd_create("operand", MFD_CLOEXEC);
    check(file >= 0, "memfd_create");
    check(ftruncate(file, size) == 0, "ftruncate");
    own = map_guarded(file, size, PROT_READ | PROT_WRITE);
    read_only = map_guarded(file, size, PROT_READ);
    writable = map_guarded(file, size, PROT_READ | PROT_WRITE);
    close(file);
}

Region::~Region() {
    for (std::byte *view : {own, read_only, writable}) munmap(view - guard, size + 2 * guard);
}

void Region::unprotect(Index begin, Index end) {
    check(mprotect(read_only + begin, end - begin, PROT_READ | PROT_WRITE) == 0, "mprotect");
}
