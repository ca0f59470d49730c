/* x86's intrinsics. As clang-cl, clang before version 19 declares only those that the whole file is
 * compiled for, and here the instruction set is chosen function by function. */
#if defined(_MSC_VER) && defined(__clang__) && __clang_major__ < 19
#define __AVX__ 1
#define __AVX2__ 1
#define __AVX512F__ 1
#define __AVX512BW__ 1
#define __AVX512VBMI__ 1
#define __SSE3__ 1
#define __SSSE3__ 1
#define __SSE4_1__ 1
#define __SSE4_2__ 1
#endif
#include <immintrin.h>
