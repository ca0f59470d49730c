/* The NEON kernel for 64-bit Arm: 16 deals at a time. avx2.c describes the operations. */
#include "kernel.h"
#ifdef FD_NEON
#include <arm_neon.h>

#define KERNEL fd_neon
#define NAME "neon"
#define LANES 16
#define TARGET
#include "vector.h"

#define B(x) ((uint8x16_t)(x))
#define H(x) ((uint16x8_t)(x))
#define S(x) ((uint32x4_t)(x))

typedef u8v mask8;
typedef u16v mask16;

INLINE mask8 equal8(u8v a, u8v b) { return (mask8)(a == b); }
INLINE int any8(mask8 mask) { return vmaxvq_u32(S(mask)) != 0; }
INLINE uint64_t bits8(mask8 mask) {
    const uint8x16_t bits = B(mask & (u8v)splat64(0x8040201008040201));
    return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
}
INLINE u8v min8(u8v a, u8v b) { return (u8v)vminq_u8(B(a), B(b)); }
INLINE u8v max8(u8v a, u8v b) { return (u8v)vmaxq_u8(B(a), B(b)); }
INLINE u8v pick8(mask8 mask, u8v yes, u8v no) { return (u8v)vbslq_u8(B(mask), B(yes), B(no)); }
INLINE u8v zip_low(u8v a, u8v b) { return (u8v)vzip1q_u8(B(a), B(b)); }
INLINE u8v zip_high(u8v a, u8v b) { return (u8v)vzip2q_u8(B(a), B(b)); }

INLINE u8v load_parts(const uint8_t *from, size_t step) {
    (void)step;
    return (u8v)vld1q_u8(from);
}
INLINE void store_parts(uint8_t *to, size_t step, u8v parts) {
    (void)step;
    vst1q_u8(to, B(parts));
}

INLINE u8v shuffle_parts(u8v bytes, u8v index) { return (u8v)vqtbl1q_u8(B(bytes), B(index)); }

typedef uint8x16x4_t table64;
INLINE table64 make_table(const uint8_t *bytes) { return vld1q_u8_x4(bytes); }
INLINE u8v look_up(const table64 *table, u8v index) { return (u8v)vqtbl4q_u8(*table, B(index)); }

INLINE mask16 equal16(u16v a, u16v b) { return (mask16)(a == b); }
INLINE mask16 greater16(u16v a, u16v b) { return (mask16)(a > b); }
INLINE int any16(mask16 mask) { return any8((mask8)mask); }
INLINE int count16(mask16 mask) { return vaddvq_u16(H(mask >> 15)); }
INLINE int sum16(u16v x) { return (int)vaddlvq_u16(H(x)); }
INLINE u16v pick16(mask16 mask, u16v yes, u16v no) {
    return (u16v)vbslq_u16(H(mask), H(yes), H(no));
}
INLINE u16v only_if(mask16 mask, u16v x) { return x & mask; }
INLINE u16v increment_if(mask16 mask, u16v x) { return x - mask; }
INLINE u16v decrement_if(mask16 mask, u16v x) { return x + mask; }
INLINE u16v min16(u16v a, u16v b) { return (u16v)vminq_u16(H(a), H(b)); }
INLINE u16v max16(u16v a, u16v b) { return (u16v)vmaxq_u16(H(a), H(b)); }
INLINE u16v high_product(u16v a, u16v b) {
    const uint32x4_t low = vmull_u16(vget_low_u16(H(a)), vget_low_u16(H(b)));
    return (u16v)vuzp2q_u16(H(low), H(vmull_high_u16(H(a), H(b))));
}
INLINE u16v shift_right(u16v x, uint64_t count) { return x >> (uint16_t)count; }
INLINE u16v bit16(u16v x) { return (u16v)vshlq_u16(vdupq_n_u16(1), (int16x8_t)x); }
INLINE u16v widen(const uint8_t *bytes) { return (u16v)vmovl_u8(vld1_u8(bytes)); }
INLINE u8v narrow(u16v a, u16v b) { return (u8v)vuzp1q_u8(B(a), B(b)); }
#include "byte_pair_tables.h"

INLINE u64v widen_signs(const int8_t *bytes) { return (u64v){(uint64_t)bytes[0], (uint64_t)bytes[1]}; }
INLINE u64v wide_product(u64v a, u64v b) {
    return (u64v)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}
INLINE u32v low_halves(u64v a, u64v b) { return (u32v)vuzp1q_u32(S(a), S(b)); }
INLINE u32v high_halves(u64v a, u64v b) { return (u32v)vuzp2q_u32(S(a), S(b)); }
INLINE u32v rotate_right(u32v x, u32v turn) {
    return (u32v)(vshlq_u32(S(x), (int32x4_t)-turn) | vshlq_u32(S(x), (int32x4_t)(32 - turn)));
}
INLINE u16v low_limbs(u32v a, u32v b) { return (u16v)vtrn1q_u16(H(a), H(b)); }
INLINE u16v high_limbs(u32v a, u32v b) { return (u16v)vtrn2q_u16(H(a), H(b)); }

#include "vector_kernel.h"
#endif
