#include "existing.h"

#include "audio/error.h"

// What was made from a truncated input is made again, so that every run reports it.
void check_existing(const Request* request, Journal* journal, Task* task) {
    Digest digests[PRODUCT_COUNT] = {{""}};
    bool is_finished = true;
    for (Product product = 0; product < PRODUCT_COUNT; product++) {
        const char* path = task->paths[product];
        Origin origin = ORIGIN_UNKNOWN;
        // Another resumed run may have made it since this one began.
        if (request->resume && path != NULL) {
            task->exists[product] = g_file_test(path, G_FILE_TEST_IS_REGULAR);
        }
        if (task->exists[product] && request->resume) {
            digests[product] = digest_file(path);
            origin = journal_origin(journal, (Entry){.product = product,
                                                     .input = task->input_digest,
                                                     .output = digests[product]});
        }
        if (task->exists[product] && origin == ORIGIN_UNKNOWN && !request->force) {
            audio_fail(&task->error, path, "exists%s; --force replaces it",
                       request->resume ? ", but not from this input and these settings" : "");
        }
        is_finished = is_finished && (path == NULL || origin == ORIGIN_WHOLE_INPUT);
    }
    if (is_finished) {
        task->outcome = OUTCOME_SKIPPED;
        task->output_digest = digests[PRODUCT_CLEANED];
    }
}
