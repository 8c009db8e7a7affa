#include <tacet/status.h>

const char* tacet_status_text(TacetStatus status) {
    switch (status) {
    case TACET_OK:
        return "no error";
    case TACET_NO_MEMORY:
        return "out of memory";
    case TACET_BAD_RATE:
        return "the sample rate must be from 8000 to 192000 Hz";
    case TACET_BAD_CHANNELS:
        return "a denoiser takes one or two channels";
    case TACET_BAD_CPU:
        return "this processor lacks that instruction set";
    case TACET_BAD_TEXT:
        return "the text cannot be understood";
    case TACET_NOT_A_MODEL:
        return "not a Tacet model";
    case TACET_NOT_A_CHECKPOINT:
        return "not a Tacet checkpoint";
    case TACET_NEWER_FORMAT:
        return "written by a newer version of Tacet";
    case TACET_DAMAGED:
        return "the file is damaged or cut short";
    case TACET_OTHER_RUN:
        return "made with other training settings or other audio";
    case TACET_TOO_LITTLE_AUDIO:
        return "too little audio";
    case TACET_ONLY_DETECTS:
        return "a music detector, which cannot clean sound";
    case TACET_BAD_RECIPE:
        return "training needs a step, and from one network to 24, no fewer than it starts from";
    }
    return "unknown error";
}
