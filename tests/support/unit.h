/// cmocka, after the headers that it needs, and assertions that print the numbers they compare.
#ifndef TACET_SUPPORT_UNIT_H
#define TACET_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

/// NaN is never within range.
static inline void check_between(double value, double low, double high, const char* what,
                                 const char* file, int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %g, not from %g to %g\n", what, value, low, high);
        _fail(file, line);
    }
}

#define assert_between(value, low, high)                                                           \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_at_least(value, low) assert_between(value, low, HUGE_VAL)
#define assert_at_most(value, high) assert_between(value, -HUGE_VAL, high)

/// Defines a test, to be listed with cmocka_unit_test.
#define TEST(name) static void name(void** state __attribute__((unused)))

#endif
