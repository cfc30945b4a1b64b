#include "base/search/processor.h"

#include "base/lanes.h"

#ifdef AVX2
#include <cpuid.h>
#include <stdatomic.h>

/* __builtin_cpu_supports would do, but needs a runtime library that zig's compiler lacks. */
__attribute__((target("xsave"))) static bool ask_processor(void)
{
    enum { SAVES_XMM_AND_YMM = 6, EXTENDED_FEATURES = 7 };
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_OSXSAVE) && (ecx & bit_POPCNT) &&
           (_xgetbv(0) & SAVES_XMM_AND_YMM) == SAVES_XMM_AND_YMM &&
           __get_cpuid_count(EXTENDED_FEATURES, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_AVX2) &&
           (ebx & bit_BMI);
}

bool processor_has_avx2(void)
{
    enum { UNKNOWN, ABSENT, PRESENT };
    static atomic_int answer;
    if (answer == UNKNOWN)
        answer = ask_processor() ? PRESENT : ABSENT;
    return answer == PRESENT;
}
#endif
