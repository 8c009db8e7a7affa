/// Chooses among the builds of a kernel table.
#ifndef TACET_BASE_CPU_H
#define TACET_BASE_CPU_H

#include <tacet/denoiser.h>

/// Turns TACET_CPU_BEST into what this processor has, and refuses what it lacks.
TacetStatus tacet_cpu_resolve(TacetCpu* cpu);

/// Declares the builds of a table that a kernel file defines as TACET_FOR_CPU(name).
#define TACET_DECLARE_FOR_CPUS(type, name)                                                         \
    extern const type name##_baseline;                                                             \
    extern const type name##_avx2;                                                                 \
    extern const type name##_avx512

/// The address of the build for a resolved `cpu`.
#if defined(__x86_64__)
#define TACET_CHOOSE(name, cpu)                                                                    \
    ((cpu) == TACET_CPU_AVX512 ? &name##_avx512                                                    \
     : (cpu) == TACET_CPU_AVX2 ? &name##_avx2                                                      \
                               : &name##_baseline)
#else
#define TACET_CHOOSE(name, cpu) ((void)(cpu), &name##_baseline)
#endif

#endif
