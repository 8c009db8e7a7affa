#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_BYTES = 32, WORD_BYTES = 4 };

static const char magic[] = "tacet-state 1\n";

typedef struct {
    StateTransfer* transfer;
    const void* handle;
    bool ok;
} Stream;

typedef struct {
    char* bytes; ///< With a terminator after `size`.
    size_t size;
} Record;

typedef struct {
    Parameters parameters;
    Record profile, model, model_path;
} Contents;

size_t state_profile_text(Core* core, char* text) {
    TacetProfileSet profiles;
    mailbox_read(&core->learner.mailbox, &profiles);
    if (!holds_profile(&profiles)) {
        return 0;
    }
    return tacet_profile_write(&profiles, text) + 1;
}

static bool refuse(TacetTextError* error, const char* cause) {
    error->line = 0;
    snprintf(error->message, sizeof error->message, "%s", cause);
    return false;
}

bool state_parse_profile(const void* bytes, size_t size, unsigned channels,
                         TacetProfileSet* profiles, TacetTextError* error) {
    const char* text = bytes;
    TacetProfileSet found;
    *profiles = (TacetProfileSet){.count = channels};
    if (size == 0 || text[size - 1] != '\0') {
        return refuse(error, "the profile is cut short");
    }
    if (tacet_profile_parse(text, size - 1, &found, error) != TACET_OK) {
        return false;
    }
    if (found.count != channels) {
        return refuse(error, "the profile is for another number of channels");
    }
    *profiles = found;
    return true;
}

/// Hosts may move fewer bytes than they are asked to.
static void transfer_all(Stream* stream, const void* bytes, size_t size) {
    for (size_t done = 0; stream->ok && done < size;) {
        const int64_t moved = stream->transfer(stream->handle, (char*)bytes + done, size - done);
        stream->ok = moved > 0;
        done += stream->ok ? (size_t)moved : 0;
    }
}

static void put_word(uint8_t* bytes, uint32_t word) {
    for (unsigned byte = 0; byte < WORD_BYTES; ++byte) {
        bytes[byte] = (uint8_t)(word >> 8 * byte);
    }
}

static uint32_t get_word(const void* word) {
    const uint8_t* bytes = word;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void write_record(Stream* stream, const char* key, const void* bytes, size_t size) {
    uint8_t head[KEY_BYTES + WORD_BYTES] = {0};
    snprintf((char*)head, KEY_BYTES, "%s", key);
    put_word(head + KEY_BYTES, (uint32_t)size);
    transfer_all(stream, head, sizeof head);
    transfer_all(stream, bytes, size);
}

bool state_save(Core* core, StateTransfer* write, const void* handle) {
    Stream stream = {write, handle, true};
    transfer_all(&stream, magic, strlen(magic));
    const Parameters parameters = core_parameters(core);
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        uint32_t bits = 0;
        uint8_t word[WORD_BYTES];
        memcpy(&bits, &parameters.values[parameter], sizeof bits);
        put_word(word, bits);
        write_record(&stream, parameter_info(parameter)->symbol, word, sizeof word);
    }
    char profile[TACET_PROFILE_MAX_TEXT];
    write_record(&stream, "profile", profile, state_profile_text(core, profile));
    const ModelFile model = loader_lock(&core->loader);
    write_record(&stream, "model_file", model.bytes, model.size);
    write_record(&stream, "model_path", model.path, strlen(model.path));
    loader_unlock(&core->loader);
    write_record(&stream, "end", NULL, 0);
    return stream.ok;
}

/// Takes ownership of the record. Keys from a later release are passed over.
static void file_record(Contents* contents, const char* key, Record record) {
    const struct {
        const char* key;
        Record* place;
    } places[] = {{"profile", &contents->profile},
                  {"model_file", &contents->model},
                  {"model_path", &contents->model_path}};
    for (size_t index = 0; index < sizeof places / sizeof *places; ++index) {
        if (strcmp(key, places[index].key) == 0) {
            free(places[index].place->bytes);
            *places[index].place = record;
            return;
        }
    }
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        if (record.size == WORD_BYTES && strcmp(key, parameter_info(parameter)->symbol) == 0) {
            const uint32_t bits = get_word(record.bytes);
            memcpy(&contents->parameters.values[parameter], &bits, sizeof bits);
        }
    }
    free(record.bytes);
}

static bool read_contents(Stream* stream, Contents* contents) {
    enum { MOST_BYTES = 64 << 20 }; // Room for a later release's model.
    char opening[sizeof magic] = "";
    transfer_all(stream, opening, strlen(magic));
    if (strcmp(opening, magic) != 0) {
        return false;
    }
    while (stream->ok) {
        char head[KEY_BYTES + WORD_BYTES] = "";
        transfer_all(stream, head, sizeof head);
        Record record = {.size = get_word(head + KEY_BYTES)};
        head[KEY_BYTES] = '\0';
        if (!stream->ok || strcmp(head, "end") == 0) {
            break;
        }
        record.bytes = record.size <= MOST_BYTES ? calloc(record.size + 1, 1) : NULL;
        if (!record.bytes) {
            return false;
        }
        transfer_all(stream, record.bytes, record.size);
        file_record(contents, head, record);
    }
    return stream->ok;
}

static void apply(Core* core, const Contents* contents) {
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        core_set(core, parameter, contents->parameters.values[parameter]);
    }
    core->learner.by_hand = false;
    TacetProfileSet profiles;
    TacetTextError error;
    state_parse_profile(contents->profile.bytes, contents->profile.size, core->channels, &profiles,
                        &error);
    mailbox_restore(&core->learner.mailbox, &profiles);
    const ModelFile model = {contents->model.bytes, contents->model.size,
                             contents->model_path.bytes};
    loader_restore(&core->loader, model, &error);
}

bool state_load(Core* core, StateTransfer* read, const void* handle) {
    Contents contents = {.parameters = parameters_default()};
    const bool whole = read_contents(&(Stream){read, handle, true}, &contents);
    if (whole) {
        apply(core, &contents);
    }
    free(contents.profile.bytes);
    free(contents.model.bytes);
    free(contents.model_path.bytes);
    return whole;
}
