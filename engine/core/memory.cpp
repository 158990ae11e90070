#include "engine/core/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace lotka {

void preferHugePages(void* block, std::size_t bytes) {
    constexpr std::size_t huge_page = 2UL << 20;
    if (std::align(huge_page, huge_page, block, bytes))
        madvise(block, bytes / huge_page * huge_page,
                MADV_HUGEPAGE); // Only advice, so it may fail.
}

} // namespace lotka
