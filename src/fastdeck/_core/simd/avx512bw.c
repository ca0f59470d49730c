/* The kernel for AVX-512 without VBMI (Skylake and Cascade Lake servers). */
#include "kernel.h"

#ifdef FD_X86
#define KERNEL fd_avx512bw
#define NAME "avx512bw"
#define TARGET __attribute__((target("avx512f,avx512bw,popcnt")))
#include "avx512.h"
#endif
