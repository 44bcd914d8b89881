/* Most of a file is random words, so blind changes seldom hit a size or a count. Half of these changes aim at one. */
#include "fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* A 32-bit number that is small, but is no key bit, and is not the end of the number before it. */
static bool is_figure(const uint8_t *at) { return at[-1] == 0 && at[0] > 1 && at[2] == 0 && at[3] == 0; }

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    uint8_t *chosen = NULL;
    unsigned found = 0;
    for (size_t i = 1; seed % 2 && i + sizeof(uint32_t) <= size; i++)
        found += is_figure(data + i);
    for (unsigned i = 1, left = found ? seed / 16 % found + 1 : 0; left; i++) {
        chosen = data + i;
        left -= is_figure(chosen);
    }
    if (!chosen)
        return LLVMFuzzerMutate(data, size, most);
    uint32_t figure = 0;
    memcpy(&figure, chosen, sizeof figure);
    const uint32_t others[] = {0, 1, figure - 1, figure + 1, figure / 2, figure * 2, figure << 8, UINT32_MAX};
    memcpy(chosen, &others[seed / 2 % 8], sizeof figure);
    return size;
}
