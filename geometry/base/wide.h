/* Marks a function whose loops should use the widest vectors of the CPU that runs it. Without
 * contraction or reassociation, every width gives the same bits. */
#ifndef GEOMETRY_BASE_WIDE_H
#define GEOMETRY_BASE_WIDE_H

/* The version is chosen at load time, before ThreadSanitizer can run the code that chooses. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WIDE __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDE
#endif
#endif
