#include "rivals.h"

#include <string.h>

const char* rival_name(Rival self) {
    return (const char*[]){"triple redundancy", "SECDED (22, 16)", "SECDED (72, 64)"}[self];
}

double rival_cost(Rival self) {
    return (const double[]){3, 22.0 / 16, 72.0 / 64}[self];
}

static bool triple_loses(uint16_t value, TacetFaults* faults) {
    uint16_t copies[] = {value, value, value};
    tacet_faults_strike(faults, copies, sizeof copies, sizeof value);
    const unsigned majority = (copies[0] & copies[1]) | (copies[2] & (copies[0] | copies[1]));
    // Against erasures alone the best rule is to believe any copy that is not zero.
    return (faults->flips.chance > 0 ? majority : copies[0] | copies[1] | copies[2]) != value;
}

/// The place of a data bit in a Hamming word, whose powers of two hold the check bits.
static unsigned next_place(unsigned place) {
    return place & (place + 1) ? place + 1 : place + 2;
}

static unsigned hamming_checks(uint64_t data) {
    unsigned checks = 0;
    for (unsigned place = 3; data; data >>= 1, place = next_place(place)) {
        checks ^= data & 1 ? place : 0;
    }
    return checks;
}

static size_t secded_losses(const int16_t* values, size_t count, TacetFaults* faults) {
    const unsigned check_bits = count == 1 ? 5 : 7;
    uint64_t sent = 0;
    memcpy(&sent, values, count * sizeof *values);
    const unsigned hamming = hamming_checks(sent);
    uint8_t checks = (uint8_t)(hamming << 1 | (unsigned)__builtin_parityll(sent ^ hamming));

    uint64_t data = sent;
    tacet_faults_strike(faults, &data, count * sizeof *values, sizeof *values);
    tacet_faults_strike(faults, &checks, 1, 1);
    checks &= (uint8_t)((2U << check_bits) - 1);

    const unsigned syndrome = hamming_checks(data) ^ checks >> 1;
    const bool odd = __builtin_parityll(data ^ checks);
    for (unsigned bit = 0, place = 3; odd && bit < 16 * count; ++bit, place = next_place(place)) {
        data ^= (uint64_t)(place == syndrome) << bit;
    }
    size_t losses = 0;
    for (data ^= sent; data; data >>= 16) {
        losses += (data & UINT16_MAX) != 0;
    }
    return losses;
}

size_t rival_losses(Rival self, const int16_t* values, size_t count, TacetFaults* faults) {
    const size_t step = self == RIVAL_SECDED_64 ? 4 : 1;
    size_t losses = 0;
    for (size_t i = 0; i < count; i += step) {
        losses += self == RIVAL_TRIPLE ? triple_loses((uint16_t)values[i], faults)
                                       : secded_losses(values + i, step, faults);
    }
    return losses;
}
