/* Vector types for a kernel of LANES bytes, compiled for the instruction set in TARGET.
 *
 * One deal lives in each byte lane. Plain arithmetic uses C's operators. The instruction set's
 * own file adds the operations that have no operator; avx2.c says what each one does. */
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline)) TARGET
#define OUTLINE static __attribute__((noinline)) TARGET
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#ifdef __clang__ /* with a plain "unroll", clang 14 shuffles at half the speed */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 64")
#endif

#define WIDE_LANES (LANES / 2) /* 16-bit lanes */

typedef uint8_t u8v __attribute__((vector_size(LANES)));
typedef uint16_t u16v __attribute__((vector_size(LANES)));
typedef uint32_t u32v __attribute__((vector_size(LANES)));
typedef uint64_t u64v __attribute__((vector_size(LANES)));

INLINE u8v splat8(uint8_t value) { return (u8v){0} + value; }
INLINE u16v splat16(uint16_t value) { return (u16v){0} + value; }
INLINE u32v splat32(uint32_t value) { return (u32v){0} + value; }
INLINE u64v splat64(uint64_t value) { return (u64v){0} + value; }
