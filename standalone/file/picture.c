#include "picture.h"

#include "plot/gnuplot.h"

#include <math.h>

enum { WIDTH = 1200, HEIGHT = 800, RANGE_DB = 80, FLOOR_DB = -200, FEWEST_COLUMNS = 2 };

static const char panels[] =
    "set multiplot\n"
    "set lmargin at screen 0.065; set rmargin at screen 0.915\n"
    "set xrange [0:columns * step]; set yrange [0:rows]; set cbrange [top - range:top]\n"
    "set tics out nomirror scale 0.5; set format x ''; unset key\n"
    "set palette defined (0 '#05040f', 2 '#35126b', 4 '#9c2e6f', 6 '#ee7a2a', 8 '#fdf5b0')\n"
    "set colorbox user origin 0.925,0.27 size 0.012,0.68; set cblabel 'Level (dBFS)'\n"
    "height(hz) = rows * sqrt(hz / nyquist)\n"
    "set ylabel 'Frequency (kHz)'; set ytics ('0' 0)\n"
    "do for [khz in '0.25 1 2 4 8 12 16 24 48 96'] { set ytics add (khz height(1000 * khz)) }\n"
    "set label 1 at graph 0,1 offset 0,0.7 font ',11'\n"
    "do for [side = 0:1] {\n"
    "  set tmargin at screen 0.95 - side * 0.36; set bmargin at screen 0.63 - side * 0.36\n"
    "  set label 1 (side ? 'After' : 'Before: '.name)\n"
    "  plot " GNUPLOT_DATA " binary skip=side * 4 * columns * rows array=(columns,rows) "
    "dx=step dy=1 origin=(step / 2,0.5) with image\n"
    "  unset colorbox\n"
    "}\n"
    "set tmargin at screen 0.225; set bmargin at screen 0.07\n"
    "unset label 1; set format x '%g'; set xlabel 'Time ('.unit.')' offset 0,0.4\n"
    "set yrange [-22:62]; set ytics 20; set grid ytics lc '#cccccc'\n"
    "set ylabel 'SNR (dB)' textcolor '#1f6fb5'\n"
    "set y2range [0:105]; set y2tics 25 out; set y2label 'Per cent'\n"
    "set key at graph 1,1 right bottom horizontal samplen 2\n"
    "curve(n) = (8 * rows + 4 * n) * columns\n"
    "plot " GNUPLOT_DATA " binary skip=curve(2) array=(columns) dx=step axes x1y2 "
    "with filledcurves y2=0 lc '#cfe8cf' title 'Music', " GNUPLOT_DATA
    " binary skip=curve(0) array=(columns) dx=step "
    "with lines lw 1.5 lc '#1f6fb5' title 'SNR', " GNUPLOT_DATA " binary skip=curve(1) "
    "array=(columns) dx=step axes x1y2 with lines lw 1.5 lc '#c85a14' title 'Connections'\n"
    "unset multiplot\n";

static float mean(const Column* column, float sum) {
    return sum / (float)MAX(column->spectra, 1);
}

/// Lays out two images, row by row, and then three curves. Gives the highest level in the images.
static GBytes* tabulate(const Column* columns, size_t count, float* top_db) {
    const size_t total = (SIDE_COUNT * SPECTROGRAM_ROWS + 3) * count;
    float* values = g_new(float, total);
    float* next = values;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t row = 0; row < SPECTROGRAM_ROWS; row++) {
            for (const Column* column = columns; column < columns + count; column++) {
                const float level = 10.0F * log10f(mean(column, column->power[side][row]));
                *next = fminf(fmaxf(level, FLOOR_DB), -FLOOR_DB);
                *top_db = fmaxf(*top_db, *next++);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        next[i] = mean(&columns[i], columns[i].snr_db);
        next[count + i] = mean(&columns[i], columns[i].connections);
        next[2 * count + i] = 100.0F * mean(&columns[i], columns[i].music);
    }
    return g_bytes_new_take(values, total * sizeof *values);
}

bool picture_draw(Sink* sink, const Spectrogram* spectrogram, const char* name, GError** error) {
    const size_t count = MAX(spectrogram->column_count, FEWEST_COLUMNS);
    float top_db = FLOOR_DB;
    g_autoptr(GBytes) data = tabulate(spectrogram->columns, count, &top_db);
    const double step_seconds = (double)spectrogram->column_frames / spectrogram->rate_hz;
    const bool in_minutes = step_seconds * (double)count > 600.0;
    g_autofree char* base_name = g_path_get_basename(name);
    g_autofree char* title = gnuplot_quote(base_name);
    g_autofree char* script = g_strdup_printf(
        "name = %s; unit = '%s'; columns = %zu; rows = %d; step = %e; nyquist = %e\n"
        "top = %f; range = %d\n%s",
        title, in_minutes ? "min" : "s", count, SPECTROGRAM_ROWS,
        in_minutes ? step_seconds / 60.0 : step_seconds, spectrogram->rate_hz / 2.0, (double)top_db,
        RANGE_DB, panels);
    return gnuplot_draw(sink, &(Picture){WIDTH, HEIGHT, script, data}, error);
}
