/* The AVX2 kernel: 32 deals at a time. Operations that move data between lanes work inside
 * each 128-bit part of a vector, as they do in the other instruction sets. */
#include "kernel.h"
#ifdef FD_X86
#include "intrinsics.h"

#define KERNEL fd_avx2
#define NAME "avx2"
#define LANES 32
#define TARGET __attribute__((target("avx2,popcnt")))
#include "vector.h"

#define V(x) ((__m256i)(x))

/* Masks hold a truth value per lane, and combine with &, | and ~. */
typedef u8v mask8;
typedef u16v mask16;

/* Bytes */
INLINE mask8 equal8(u8v a, u8v b) { return (mask8)(a == b); }
INLINE int any8(mask8 mask) { return _mm256_movemask_epi8(V(mask)) != 0; }
/* A bit for each lane. */
INLINE uint64_t bits8(mask8 mask) { return (uint32_t)_mm256_movemask_epi8(V(mask)); }
INLINE u8v min8(u8v a, u8v b) { return (u8v)_mm256_min_epu8(V(a), V(b)); }
INLINE u8v max8(u8v a, u8v b) { return (u8v)_mm256_max_epu8(V(a), V(b)); }
INLINE u8v pick8(mask8 mask, u8v yes, u8v no) {
    return (u8v)_mm256_blendv_epi8(V(no), V(yes), V(mask));
}
INLINE u8v zip_low(u8v a, u8v b) { return (u8v)_mm256_unpacklo_epi8(V(a), V(b)); }
INLINE u8v zip_high(u8v a, u8v b) { return (u8v)_mm256_unpackhi_epi8(V(a), V(b)); }

/* Each 128-bit part comes from, or goes to, an address `step` past the one before. */
INLINE u8v load_parts(const uint8_t *from, size_t step) {
    return (u8v)_mm256_loadu2_m128i((const void *)(from + step), (const void *)from);
}
INLINE void store_parts(uint8_t *to, size_t step, u8v parts) {
    _mm256_storeu2_m128i((void *)(to + step), (void *)to, V(parts));
}

/* In each part, the bytes at these indexes; 0 for a negative one. */
INLINE u8v shuffle_parts(u8v bytes, u8v index) {
    return (u8v)_mm256_shuffle_epi8(V(bytes), V(index));
}
/* make_table and look_up, for a table of 64 bytes. */
#include "quarter_tables.h"

/* 16-bit lanes */
INLINE mask16 equal16(u16v a, u16v b) { return (mask16)(a == b); }
/* For values below 2^15. */
INLINE mask16 greater16(u16v a, u16v b) { return (mask16)_mm256_cmpgt_epi16(V(a), V(b)); }
INLINE int any16(mask16 mask) { return any8((mask8)mask); }
INLINE int count16(mask16 mask) { return __builtin_popcount(_mm256_movemask_epi8(V(mask))) >> 1; }
/* For values below 2^15. */
INLINE int sum16(u16v x) {
    const __m256i pairs = _mm256_madd_epi16(V(x), V(splat16(1)));
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256(pairs, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}
INLINE u16v pick16(mask16 mask, u16v yes, u16v no) {
    return (u16v)pick8((mask8)mask, (u8v)yes, (u8v)no);
}
INLINE u16v only_if(mask16 mask, u16v x) { return x & mask; }
INLINE u16v increment_if(mask16 mask, u16v x) { return x - mask; }
INLINE u16v decrement_if(mask16 mask, u16v x) { return x + mask; }
INLINE u16v min16(u16v a, u16v b) { return (u16v)_mm256_min_epu16(V(a), V(b)); }
INLINE u16v max16(u16v a, u16v b) { return (u16v)_mm256_max_epu16(V(a), V(b)); }
INLINE u16v high_product(u16v a, u16v b) { return (u16v)_mm256_mulhi_epu16(V(a), V(b)); }
INLINE u16v shift_right(u16v x, uint64_t count) {
    return (u16v)_mm256_srl_epi16(V(x), _mm_cvtsi64_si128(count));
}
/* 1 << x, for x below 16. */
INLINE u16v bit16(u16v x) {
    const __m256i bits = _mm256_setr_epi64x(0x8040201008040201, 0, 0x8040201008040201, 0);
    return (u16v)_mm256_shuffle_epi8(bits, V((x | x << 8) ^ 0x0800));
}
/* WIDE_LANES bytes from memory, in order. */
INLINE u16v widen(const uint8_t *bytes) {
    return (u16v)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)bytes));
}
/* In each part: a's eight values and then b's, as bytes. */
INLINE u8v narrow(u16v a, u16v b) { return (u8v)_mm256_packus_epi16(V(a), V(b)); }

/* make_table16, byte_at and word_at, for a table of 16 numbers. */
#include "byte_pair_tables.h"

/* 32-bit and 64-bit lanes */
/* LANES / 8 signed bytes from memory, in order. */
INLINE u64v widen_signs(const int8_t *bytes) {
    int32_t four;
    memcpy(&four, bytes, 4);
    return (u64v)_mm256_cvtepi8_epi64(_mm_cvtsi32_si128(four));
}
/* The product of the low 32 bits of each lane. */
INLINE u64v wide_product(u64v a, u64v b) { return (u64v)_mm256_mul_epu32(V(a), V(b)); }
/* In each part: that half of a's two lanes and then of b's. */
INLINE u32v low_halves(u64v a, u64v b) {
    return (u32v)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88);
}
INLINE u32v high_halves(u64v a, u64v b) {
    return (u32v)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd);
}
INLINE u32v rotate_right(u32v x, u32v turn) {
    return (u32v)(_mm256_srlv_epi32(V(x), V(turn)) | _mm256_sllv_epi32(V(x), V(32 - turn)));
}
/* That half of each lane, from a and b in turn. */
INLINE u16v low_limbs(u32v a, u32v b) { return (u16v)_mm256_blend_epi16(V(a), V(b << 16), 0xaa); }
INLINE u16v high_limbs(u32v a, u32v b) { return (u16v)_mm256_blend_epi16(V(a >> 16), V(b), 0xaa); }

#include "vector_kernel.h"
#endif
