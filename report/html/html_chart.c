/* Memory over time as inline SVG. Everything is placed in percent, so the chart takes any width
 * while its labels keep their size. */
#include "report/html/html.h"

#include <math.h>

struct frame {
    double left;
    double right;
    double bottom_bytes;
    double top_bytes;
};

static double x_percent(const struct frame *frame, double x)
{
    return 100 * (x - frame->left) / (frame->right - frame->left);
}

static double y_percent(const struct frame *frame, double bytes)
{
    return 100 * (frame->top_bytes - bytes) / (frame->top_bytes - frame->bottom_bytes);
}

/* A capacity far above the curve would flatten it, and is only named. */
static bool shows_capacity(const struct plot *plot)
{
    return plot->capacity.bytes > 0 && plot->capacity.bytes / 8 <= plot->peak_bytes;
}

static struct frame frame_of(const struct plot *plot)
{
    struct frame frame = {plot->points.items[0].x, LIST_LAST(plot->points)->x, 0, 0};
    for (size_t i = 0; i < plot->points.count; i++)
        frame.bottom_bytes = fmin(frame.bottom_bytes, (double)plot->points.items[i].low_bytes);
    if (plot->good) {
        frame.left = fmin(frame.left, plot->good->points.items[0].x);
        frame.right = fmax(frame.right, LIST_LAST(plot->good->points)->x);
    }
    int64_t top = MAX(MAX(plot->peak_bytes, plot->good ? plot->good->peak_bytes : 0),
                      shows_capacity(plot) ? plot->capacity.bytes : 1);
    frame.top_bytes = (double)top + ((double)top - frame.bottom_bytes) / 8;
    if (!(frame.right > frame.left))
        frame.right = frame.left + fmax(1, fabs(frame.left));
    return frame;
}

/* 1, 2 or 5 times a power of ten, that cuts the span into at most five. */
static double tick_interval(double span)
{
    double power = pow(10, floor(log10(span / 5)));
    return power * (span <= 5 * power ? 1 : span <= 10 * power ? 2 : span <= 25 * power ? 5 : 10);
}

static void write_axes(struct buf *out, const struct frame *frame, const char *axis)
{
    enum { MOST_TICKS = 6 };
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double span = frame->top_bytes - frame->bottom_bytes;
    double magnitude = fmin(floor(log2(span) / 10), 5);
    double unit = pow(1024, magnitude);
    double interval = tick_interval(span / unit);
    for (int i = 0; i < MOST_TICKS; i++) {
        double tick = (ceil(frame->bottom_bytes / unit / interval) + i) * interval;
        double y = y_percent(frame, tick * unit);
        if (y >= 0)
            buf_printf(out,
                       "<line class=grid x2=100%% y1=%.1f%% y2=%.1f%% />"
                       "<text x=-8 y=%.1f%% dy=4 text-anchor=end>%g %s</text>",
                       y, y, y, tick, units[(int)magnitude]);
    }
    interval = tick_interval(frame->right - frame->left);
    interval = frame->right - frame->left >= 1 ? fmax(interval, 1) : interval;
    for (int i = 0; i < MOST_TICKS; i++) {
        double tick = (ceil(frame->left / interval) + i) * interval;
        if (tick <= frame->right)
            buf_printf(out, "<text x=%.1f%% y=100%% dy=17 text-anchor=middle>%.10g</text>",
                       x_percent(frame, tick), tick);
    }
    buf_puts(out, "<text x=-18 y=100% dy=17 text-anchor=end>");
    html_fill(out, "%s</text>\n", axis);
}

static void write_point(struct buf *out, const struct frame *frame, double x, int64_t bytes)
{
    buf_printf(out, "%.2f,%.2f ", x_percent(frame, x), y_percent(frame, (double)bytes));
}

/* A light area up to each point's high, and a darker one up to its low: the floor that stays. */
static void write_curve(struct buf *out, const struct frame *frame, const struct plot *plot)
{
    const struct plot_point *points = plot->points.items;
    buf_puts(out, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=none>");
    for (int layer = 0; layer < 3; layer++) {
        bool is_line = layer == 2;
        buf_puts(out,
                 is_line ? "<polyline class=curve points=\"" : "<polygon class=area points=\"");
        for (size_t i = 0; i < plot->points.count; i++)
            write_point(out, frame, points[i].x,
                        layer == 0 ? points[i].low_bytes : points[i].high_bytes);
        if (!is_line) {
            write_point(out, frame, LIST_LAST(plot->points)->x, 0);
            write_point(out, frame, points[0].x, 0);
        }
        buf_puts(out, "\"/>");
    }
    for (size_t i = 0; plot->good && i < plot->good->points.count; i++) {
        buf_puts(out, i ? "" : "<polyline class=\"curve good\" points=\"");
        write_point(out, frame, plot->good->points.items[i].x,
                    plot->good->points.items[i].high_bytes);
    }
    buf_puts(out, plot->good ? "\"/></svg>\n" : "</svg>\n");
}

static void write_capacity(struct buf *out, const struct frame *frame, const struct plot *plot)
{
    if (plot->capacity.bytes == 0)
        return;
    double y = shows_capacity(plot) ? y_percent(frame, (double)plot->capacity.bytes) : 0;
    if (shows_capacity(plot))
        buf_printf(out, "<line class=capacity x2=100%% y1=%.1f%% y2=%.1f%% />", y, y);
    buf_printf(out, "<text class=label x=4 y=%.1f%% dy=-6>capacity %s%s</text>\n", y,
               size_format(plot->capacity.bytes).text, shows_capacity(plot) ? "" : " ↑");
}

static void write_failure(struct buf *out, const struct frame *frame, const struct plot *plot)
{
    const struct plot_point *point = plot->failure;
    double x = x_percent(frame, point->x);
    buf_printf(out,
               "<g class=failure><line x1=%.1f%% x2=%.1f%% y2=100%% />"
               "<circle cx=%.1f%% cy=%.1f%% r=5 />"
               "<text x=%.1f%% y=100%% dx=%d dy=-8 text-anchor=%s>out of memory</text></g>\n",
               x, x, x, y_percent(frame, (double)point->high_bytes), x, x > 50 ? -8 : 8,
               x > 50 ? "end" : "start");
}

void html_thumbnail(struct buf *out, const struct plot *plot)
{
    struct frame frame = frame_of(plot);
    html_fill(out, "<svg role=img aria-label=\"%s\">", plot->title);
    write_curve(out, &frame, plot);
    if (shows_capacity(plot))
        buf_printf(out, "<line class=capacity x2=100%% y1=%.1f%% y2=%.1f%% />",
                   y_percent(&frame, (double)plot->capacity.bytes),
                   y_percent(&frame, (double)plot->capacity.bytes));
    if (plot->failure)
        buf_printf(out, "<g class=failure><circle cx=%.1f%% cy=%.1f%% r=5 /></g>",
                   x_percent(&frame, plot->failure->x),
                   y_percent(&frame, (double)plot->failure->high_bytes));
    buf_puts(out, "</svg>");
}

void html_chart(struct buf *out, const struct plot *plot)
{
    struct frame frame = frame_of(plot);
    html_fill(out, "<div class=chart><svg role=img aria-label=\"%s; peak %s\">\n", plot->title,
              size_format(plot->peak_bytes).text);
    write_axes(out, &frame, plot->axis);
    write_curve(out, &frame, plot);
    write_capacity(out, &frame, plot);
    if (plot->failure)
        write_failure(out, &frame, plot);
    buf_puts(out, "</svg></div>\n");
}
