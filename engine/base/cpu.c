#include "base/cpu.h"

static TacetCpu best_cpu(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512vnni");
        return wide ? TACET_CPU_AVX512 : TACET_CPU_AVX2;
    }
#endif
    return TACET_CPU_BASELINE;
}

TacetStatus tacet_cpu_resolve(TacetCpu* cpu) {
    const TacetCpu best = best_cpu();
    if (*cpu == TACET_CPU_BEST) {
        *cpu = best;
    }
    return *cpu <= best ? TACET_OK : TACET_BAD_CPU;
}
