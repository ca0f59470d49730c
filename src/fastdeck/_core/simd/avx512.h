/* The AVX-512 kernels: 64 deals at a time. avx512.c has VBMI too, and avx512bw.c does without.
 * avx2.c describes the operations. */
#include "intrinsics.h"

#define LANES 64
#include "vector.h"

#define V(x) ((__m512i)(x))

typedef __mmask64 mask8;
typedef __mmask32 mask16;

INLINE mask8 equal8(u8v a, u8v b) { return _mm512_cmpeq_epi8_mask(V(a), V(b)); }
INLINE int any8(mask8 mask) { return mask != 0; }
INLINE uint64_t bits8(mask8 mask) { return mask; }
INLINE u8v min8(u8v a, u8v b) { return (u8v)_mm512_min_epu8(V(a), V(b)); }
INLINE u8v max8(u8v a, u8v b) { return (u8v)_mm512_max_epu8(V(a), V(b)); }
INLINE u8v pick8(mask8 mask, u8v yes, u8v no) {
    return (u8v)_mm512_mask_mov_epi8(V(no), mask, V(yes));
}
INLINE u8v zip_low(u8v a, u8v b) { return (u8v)_mm512_unpacklo_epi8(V(a), V(b)); }
INLINE u8v zip_high(u8v a, u8v b) { return (u8v)_mm512_unpackhi_epi8(V(a), V(b)); }

INLINE u8v load_parts(const uint8_t *from, size_t step) {
    const __m256i low = _mm256_loadu2_m128i((const void *)(from + step), (const void *)from);
    from += 2 * step;
    const __m256i high = _mm256_loadu2_m128i((const void *)(from + step), (const void *)from);
    return (u8v)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}
INLINE void store_parts(uint8_t *to, size_t step, u8v parts) {
    _mm256_storeu2_m128i((void *)(to + step), (void *)to, _mm512_castsi512_si256(V(parts)));
    to += 2 * step;
    _mm256_storeu2_m128i((void *)(to + step), (void *)to, _mm512_extracti64x4_epi64(V(parts), 1));
}

#ifdef WITH_VBMI
typedef u8v table64;
INLINE table64 make_table(const uint8_t *bytes) { return (u8v)_mm512_loadu_si512(bytes); }
INLINE u8v look_up(const table64 *table, u8v index) {
    return (u8v)_mm512_permutexvar_epi8(V(index), V(*table));
}
#else
INLINE u8v shuffle_parts(u8v bytes, u8v index) {
    return (u8v)_mm512_shuffle_epi8(V(bytes), V(index));
}
#include "quarter_tables.h"
#endif

typedef u16v table16;
INLINE table16 make_table16(const uint16_t *numbers) {
    return (u16v)_mm512_maskz_loadu_epi16(0xFFFF, numbers);
}
INLINE u16v word_at(const table16 *table, u16v index) {
    return (u16v)_mm512_permutexvar_epi16(V(index), V(*table));
}
INLINE u16v byte_at(const table16 *table, u16v index) { return word_at(table, index); }

INLINE mask16 equal16(u16v a, u16v b) { return _mm512_cmpeq_epi16_mask(V(a), V(b)); }
INLINE mask16 greater16(u16v a, u16v b) { return _mm512_cmpgt_epi16_mask(V(a), V(b)); }
INLINE int any16(mask16 mask) { return mask != 0; }
INLINE int count16(mask16 mask) { return __builtin_popcount(mask); }
INLINE int sum16(u16v x) { return _mm512_reduce_add_epi32(_mm512_madd_epi16(V(x), V(splat16(1)))); }
INLINE u16v pick16(mask16 mask, u16v yes, u16v no) {
    return (u16v)_mm512_mask_mov_epi16(V(no), mask, V(yes));
}
INLINE u16v only_if(mask16 mask, u16v x) { return (u16v)_mm512_maskz_mov_epi16(mask, V(x)); }
INLINE u16v increment_if(mask16 mask, u16v x) { return pick16(mask, x + 1, x); }
INLINE u16v decrement_if(mask16 mask, u16v x) { return pick16(mask, x - 1, x); }
INLINE u16v min16(u16v a, u16v b) { return (u16v)_mm512_min_epu16(V(a), V(b)); }
INLINE u16v max16(u16v a, u16v b) { return (u16v)_mm512_max_epu16(V(a), V(b)); }
INLINE u16v high_product(u16v a, u16v b) { return (u16v)_mm512_mulhi_epu16(V(a), V(b)); }
INLINE u16v shift_right(u16v x, uint64_t count) {
    return (u16v)_mm512_srl_epi16(V(x), _mm_cvtsi64_si128(count));
}
INLINE u16v bit16(u16v x) { return (u16v)_mm512_sllv_epi16(V(splat16(1)), V(x)); }
INLINE u16v widen(const uint8_t *bytes) {
    return (u16v)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)bytes));
}
INLINE u8v narrow(u16v a, u16v b) { return (u8v)_mm512_packus_epi16(V(a), V(b)); }

INLINE u64v widen_signs(const int8_t *bytes) {
    return (u64v)_mm512_cvtepi8_epi64(_mm_loadl_epi64((const void *)bytes));
}
INLINE u64v wide_product(u64v a, u64v b) { return (u64v)_mm512_mul_epu32(V(a), V(b)); }
INLINE u32v low_halves(u64v a, u64v b) {
    return (u32v)_mm512_shuffle_ps((__m512)a, (__m512)b, 0x88);
}
INLINE u32v high_halves(u64v a, u64v b) {
    return (u32v)_mm512_shuffle_ps((__m512)a, (__m512)b, 0xdd);
}
INLINE u32v rotate_right(u32v x, u32v turn) { return (u32v)_mm512_rorv_epi32(V(x), V(turn)); }
INLINE u16v low_limbs(u32v a, u32v b) { return pick16(0xaaaaaaaa, (u16v)(b << 16), (u16v)a); }
INLINE u16v high_limbs(u32v a, u32v b) { return pick16(0xaaaaaaaa, (u16v)b, (u16v)(a >> 16)); }

extern const fd_kernel fd_avx2;
#define HALF_AS_WIDE fd_avx2

#include "vector_kernel.h"
