/* Host memory. Every ordinary allocation goes through tfx_allocate, so the tests can count them and fail each. */
#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

static const size_t HUGE_PAGE = (size_t)2 << 20;

/* Faulting in a fresh batch 4 KiB at a time takes longer than bootstrapping it. This is only a hint. */
static void prefer_huge_pages(char *memory, size_t bytes) {
    const size_t lead = (0 - (uintptr_t)memory) % HUGE_PAGE;
    (void)madvise(memory + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *tfx_allocate(size_t count, size_t size) {
    const size_t bytes = size_product(count, size);
    void *memory = bytes <= PTRDIFF_MAX ? calloc(bytes ? bytes : 1, 1) : NULL;
    if (!memory)
        tfx_set_message("the host has no memory for %.1f MiB more; free some, or use a smaller batch",
                        (double)count * (double)size / 0x1p20);
    else if (bytes >= 2 * HUGE_PAGE)
        prefer_huge_pages(memory, bytes);
    return memory;
}

void tfx_free_all(void *const *pointers, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(pointers[i]);
}
