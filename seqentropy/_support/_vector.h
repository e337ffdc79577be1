/* A function that returns vectorized_void is compiled once for AVX2 and once for any x86-64, and
 * the loader picks the one that the processor can run. Elsewhere it is an ordinary function.
 * That includes clang, which refuses `flatten` here. Without it, clang 14 gives the copies empty
 * bodies, because Cython declares each function before it defines it. */
#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
#define vectorized_void __attribute__((target_clones("avx2", "default"), flatten)) void
#else
#define vectorized_void void
#endif
