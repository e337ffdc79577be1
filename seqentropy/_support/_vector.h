/* A function that returns vectorized_void is compiled once for AVX2 and once for any x86-64, and
 * the loader picks the one that the processor can run. Elsewhere it is an ordinary function. */
#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && defined(__has_attribute)
#if __has_attribute(target_clones) && defined(__clang__)
/* clang refuses `flatten` here, and inlines into each copy without it. */
#define vectorized_void __attribute__((target_clones("avx2", "default"))) void
#elif __has_attribute(target_clones)
#define vectorized_void __attribute__((target_clones("avx2", "default"), flatten)) void
#endif
#endif

#ifndef vectorized_void
#define vectorized_void void
#endif
