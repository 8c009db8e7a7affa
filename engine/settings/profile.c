#include <tacet/profile.h>

#include "settings/text.h"

#include <math.h>
#include <string.h>

static const char signature[] = "tacet-profile";

static bool point_is_valid(const TacetProfile* self, unsigned point) {
    const float hz = self->hz[point];
    const float db = self->db[point];
    return isfinite(hz) && (point == 0 ? hz >= 0 : hz > self->hz[point - 1]) &&
           db >= TACET_PROFILE_MIN_DB && db <= TACET_PROFILE_MAX_DB;
}

bool tacet_profile_is_valid(const TacetProfile* self) {
    bool valid = self->count <= TACET_PROFILE_MAX_POINTS;
    for (unsigned point = 0; valid && point < self->count; ++point) {
        valid = point_is_valid(self, point);
    }
    return valid;
}

size_t tacet_profile_write(const TacetProfileSet* profiles, char* text) {
    const size_t size = TACET_PROFILE_MAX_TEXT;
    *text = '\0';
    tacet_text_append(text, size, "%s 1\n# Hz, then dB per hertz\n", signature);
    for (unsigned channel = 0; channel < profiles->count; ++channel) {
        const TacetProfile* profile = &profiles->channels[channel];
        tacet_text_append(text, size, "channel\n");
        for (unsigned point = 0; point < profile->count; ++point) {
            // Nine digits tell any two floats apart.
            tacet_text_append(text, size, "%.9g %.9g\n", (double)profile->hz[point],
                              (double)profile->db[point]);
        }
        tacet_text_append(text, size, "end\n");
    }
    return strlen(text);
}

static TacetStatus read_signature(TacetLines* lines) {
    const char* line = tacet_lines_next(lines);
    if (lines->status != TACET_OK) {
        return lines->status;
    }
    if (!line || strncmp(line, signature, strlen(signature)) != 0) {
        return tacet_text_refuse(lines->error, "not a noise profile, which starts with '%s 1'",
                                 signature);
    }
    return tacet_text_check_version(line + strlen(signature), lines->error);
}

static TacetStatus read_point(const char* line, TacetProfile* profile, TacetTextError* error) {
    const unsigned point = profile->count;
    if (point == TACET_PROFILE_MAX_POINTS) {
        return tacet_text_refuse(error, "a channel has at most %u points", point);
    }
    const char* rest = line;
    if (!tacet_text_number(&rest, &profile->hz[point]) || !strpbrk(line, " \t") ||
        !tacet_text_number(&rest, &profile->db[point]) || *rest) {
        return tacet_text_refuse(error, "expected two numbers like '93.75 -80.5', not '%.40s'",
                                 line);
    }
    if (!point_is_valid(profile, point)) {
        return tacet_text_refuse(error,
                                 "frequencies must rise from 0, and levels be from %g to %g dB",
                                 (double)TACET_PROFILE_MIN_DB, (double)TACET_PROFILE_MAX_DB);
    }
    ++profile->count;
    return TACET_OK;
}

static TacetStatus refuse_early_end(TacetLines* lines) {
    return lines->status != TACET_OK ? lines->status
                                     : tacet_text_refuse(lines->error, "the profile is cut short");
}

static TacetStatus read_channel(TacetLines* lines, const char* first, TacetProfileSet* profiles) {
    if (!tacet_text_same(first, "channel")) {
        return tacet_text_refuse(lines->error, "expected 'channel', not '%.40s'", first);
    }
    if (profiles->count == TACET_PROFILE_MAX_CHANNELS) {
        return tacet_text_refuse(lines->error, "a profile has at most two channels");
    }
    TacetProfile* profile = &profiles->channels[profiles->count++];
    for (char* line = tacet_lines_next(lines); line; line = tacet_lines_next(lines)) {
        if (tacet_text_same(line, "end")) {
            return TACET_OK;
        }
        lines->status = read_point(line, profile, lines->error);
    }
    return refuse_early_end(lines);
}

TacetStatus tacet_profile_parse(const char* text, size_t size, TacetProfileSet* profiles,
                                TacetTextError* error) {
    TacetProfileSet found = {0};
    TacetLines lines = tacet_lines_open(text, size, error);
    lines.status = read_signature(&lines);
    for (char* line = tacet_lines_next(&lines); line; line = tacet_lines_next(&lines)) {
        lines.status = read_channel(&lines, line, &found);
    }
    if (lines.status != TACET_OK || found.count == 0) {
        return refuse_early_end(&lines);
    }
    *profiles = found;
    return TACET_OK;
}
