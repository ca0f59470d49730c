/* Which kernels this processor, and its operating system, can run. */
#include "kernel.h"

extern const fd_kernel fd_avx512, fd_avx2, fd_neon, fd_portable;

const fd_kernel *fd_kernel_at(int index) {
    const fd_kernel *usable[3];
    int count = 0;
#ifdef FD_X86
    /* These built-ins ask both cpuid and xgetbv. */
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi"))
        usable[count++] = &fd_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt"))
        usable[count++] = &fd_avx2;
#endif
#ifdef FD_NEON
    usable[count++] = &fd_neon;
#endif
    usable[count++] = &fd_portable;
    return index >= 0 && index < count ? usable[index] : NULL;
}
