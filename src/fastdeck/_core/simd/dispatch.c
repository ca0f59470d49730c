/* Which kernels this processor, and its operating system, can run. */
#include "kernel.h"

extern const fd_kernel fd_avx512, fd_avx512bw, fd_avx2, fd_neon, fd_portable;

#ifdef FD_X86
/* Asked directly, since __builtin_cpu_supports needs a runtime that Windows builds lack. */
typedef struct {
    uint32_t a, b, c, d;
} registers;

static registers cpuid(uint32_t leaf) {
    registers r;
    __asm__("cpuid" : "=a"(r.a), "=b"(r.b), "=c"(r.c), "=d"(r.d) : "a"(leaf), "c"(0));
    return r;
}

static int has(uint32_t flags, uint32_t wanted) { return (flags & wanted) == wanted; }

/* 1 for AVX2, 2 for AVX-512BW as well, and 3 for VBMI too. */
static int x86_level(void) {
    const uint32_t popcnt = 1u << 23, xgetbv = 1u << 27, avx = 1u << 28, avx2 = 1u << 5;
    const uint32_t avx512f = 1u << 16, avx512bw = 1u << 30, avx512vbmi = 1u << 1;
    const uint32_t saves_256_bits = 0x06, saves_512_bits = 0xE6;
    if (cpuid(0).a < 7 || !has(cpuid(1).c, popcnt | xgetbv | avx)) return 0;
    uint32_t saved, high;
    /* Volatile, or it could be moved before the test that the processor has it. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
    const registers more = cpuid(7);
    if (!has(saved, saves_256_bits) || !has(more.b, avx2)) return 0;
    if (!has(saved, saves_512_bits) || !has(more.b, avx512f | avx512bw)) return 1;
    return has(more.c, avx512vbmi) ? 3 : 2;
}
#endif

const fd_kernel *fd_kernel_at(int index) {
    const fd_kernel *usable[4];
    int count = 0;
#ifdef FD_X86
    const int level = x86_level();
    if (level >= 3) usable[count++] = &fd_avx512;
    if (level >= 2) usable[count++] = &fd_avx512bw;
    if (level >= 1) usable[count++] = &fd_avx2;
#endif
#ifdef FD_NEON
    usable[count++] = &fd_neon;
#endif
    usable[count++] = &fd_portable;
    return index >= 0 && index < count ? usable[index] : NULL;
}
