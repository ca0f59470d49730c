/* The kernel for AVX-512 with VBMI (Ice Lake, Zen 4 and later). */
#include "kernel.h"

#ifdef FD_X86
#define KERNEL fd_avx512
#define NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vbmi,popcnt")))
#define WITH_VBMI
#include "avx512.h"
#endif
