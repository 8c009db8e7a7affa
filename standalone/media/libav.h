/// FFmpeg's calls, as members of `av`. Loading its libraries takes several times as long as
/// cleaning a short WAV, so they are not linked.
#ifndef TACET_MEDIA_LIBAV_H
#define TACET_MEDIA_LIBAV_H

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <stdbool.h>

/// Later versions keep a stream's rotation and HDR data with its codec's parameters.
#define STREAMS_HAVE_SIDE_DATA (LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100))

#if STREAMS_HAVE_SIDE_DATA
#define OLD_CALLS(X) X(av_stream_new_side_data)
#else
#define OLD_CALLS(X)
#endif

// clang-format off
#define LIBAV_CALLS(X) \
    X(av_channel_layout_default) X(av_channel_layout_from_mask) X(av_codec_get_id) \
    X(av_dict_copy) X(av_dict_free) X(av_dict_get) X(av_dict_parse_string) X(av_dict_set) \
    X(av_dict_set_int) X(av_frame_alloc) X(av_frame_free) X(av_frame_get_buffer) \
    X(av_frame_unref) X(av_free) X(av_get_bytes_per_sample) X(av_get_media_type_string) \
    X(av_get_packed_sample_fmt) X(av_guess_format) X(av_interleaved_write_frame) \
    X(av_log_set_callback) X(av_malloc) X(av_mallocz) X(av_packet_alloc) X(av_packet_free) \
    X(av_packet_get_side_data) X(av_packet_rescale_ts) X(av_packet_unref) X(av_read_frame) \
    X(av_rescale_q) X(av_strerror) X(av_write_trailer) X(avcodec_alloc_context3) \
    X(avcodec_descriptor_get) X(avcodec_descriptor_get_by_name) X(avcodec_find_decoder) \
    X(avcodec_find_encoder) X(avcodec_free_context) X(avcodec_get_name) X(avcodec_open2) \
    X(avcodec_parameters_copy) X(avcodec_parameters_from_context) \
    X(avcodec_parameters_to_context) X(avcodec_receive_frame) X(avcodec_receive_packet) \
    X(avcodec_send_frame) X(avcodec_send_packet) X(avformat_alloc_context) \
    X(avformat_alloc_output_context2) X(avformat_close_input) X(avformat_find_stream_info) \
    X(avformat_free_context) X(avformat_new_stream) X(avformat_open_input) \
    X(avformat_query_codec) X(avformat_write_header) X(avio_alloc_context) X(avio_context_free) \
    X(swr_alloc_set_opts2) X(swr_convert) X(swr_free) X(swr_init) OLD_CALLS(X)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define LIBAV_MEMBER(name) __typeof__(name)* name;

typedef struct {
    LIBAV_CALLS(LIBAV_MEMBER)
} Libav;

extern Libav av;

/// Fills in `av`, once. Safe on many threads.
bool libav_load(GError** error);

/// Returns whether FFmpeg has logged an error on this thread since the last call.
bool libav_take_complaint(void);

/// Returns whether `result` is a success. If not, sets the error to `what` and FFmpeg's cause.
bool libav_check(int result, const char* what, GError** error);

/// Sets the error, and returns false.
bool libav_fail(GError** error, const char* format, ...) G_GNUC_PRINTF(2, 3);

/// Returns `memory`, unless it is NULL: then aborts, as GLib's allocators do.
__attribute__((returns_nonnull)) void* libav_need(void* memory);

/// Frees what avio_alloc_context made, with its buffer. NULL is allowed.
void libav_free_io(AVIOContext* io);

/// Returns a converter between sample formats that leaves rate and channels alone, or NULL.
SwrContext* libav_converter(enum AVSampleFormat from, enum AVSampleFormat to, int channels);

#endif
