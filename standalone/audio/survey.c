#include "survey.h"

#include "chunks.h"
#include "flac.h"
#include "mpeg.h"
#include "ogg.h"

static Family recognise(Source* source, int64_t after_id3) {
    static const struct {
        const char* magic;
        Family family;
    } signs[] = {
        {"RIFF", FAMILY_RIFF}, {"RF64", FAMILY_RIFF}, {"BW64", FAMILY_RIFF},
        {"RIFX", FAMILY_RIFX}, {"riff", FAMILY_W64},  {"FORM", FAMILY_AIFF},
        {"caff", FAMILY_CAF},  {"fLaC", FAMILY_FLAC}, {"OggS", FAMILY_OGG},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (source_has_text(source, after_id3, signs[i].magic)) {
            const bool is_other_iff =
                signs[i].family == FAMILY_AIFF && !source_has_text(source, after_id3 + 8, "AIF");
            return is_other_iff ? FAMILY_OTHER : signs[i].family;
        }
    }
    return after_id3 > 0 || mpeg_has_frame(source) ? FAMILY_MPEG : FAMILY_OTHER;
}

/// The text in these headers is only noted, so that its loss can be named.
static void survey_other(Survey* self, Source* source) {
    enum { AU_ANNOTATION_AT = 24 };
    g_autoptr(GBytes) header = source_read_bytes(source, 0, 12);
    Cursor cursor = cursor_on(header, BIG_END);
    if (cursor_skip_text(&cursor, ".snd")) {
        const uint64_t start = cursor_number(&cursor, 4);
        const uint64_t size = cursor_number(&cursor, 4);
        self->is_truncated = size != UINT32_MAX && start + size > (uint64_t)source->size;
        uint8_t first_letter = 0;
        if (start > AU_ANNOTATION_AT &&
            source_read(source, AU_ANNOTATION_AT, &first_letter, 1) > 0 && first_letter != 0) {
            metadata_add(self->metadata, "annotation", g_bytes_new(NULL, 0));
        }
    } else if (cursor_skip_text(&cursor, "NIST_1A")) {
        metadata_add(self->metadata, "SPHERE header", g_bytes_new(NULL, 0));
    }
}

Survey survey_source(Source* source) {
    Survey self = {.metadata = metadata_new(FAMILY_OTHER)};
    const int64_t start = source_has_text(source, 0, "ID3") ? mpeg_take_id3(&self, source, 0) : 0;
    const Family family = recognise(source, start);
    self.metadata->family = family;
    self.start = start;
    self.end = source->size;
    if (source_is_pipe(source) && family != FAMILY_RIFF && family != FAMILY_RIFX) {
        return self;
    }
    switch (family) {
    case FAMILY_OTHER:
        survey_other(&self, source);
        break;
    case FAMILY_FLAC:
        flac_survey(&self, source);
        mpeg_survey_tail(&self, source);
        break;
    case FAMILY_OGG:
        ogg_survey(&self, source);
        break;
    case FAMILY_MPEG:
        mpeg_survey_tail(&self, source);
        break;
    default:
        chunks_survey(&self, source);
    }
    return self;
}
