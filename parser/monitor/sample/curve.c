#include "parser/monitor/sample/curve.h"

void curve_open(struct curve *curve, struct evidence *evidence, enum memory memory, int device,
                const char *label)
{
    if (curve->series)
        return;
    curve->series = evidence_add_series(evidence, memory, QUANTITY_USED, label);
    if (curve->series) {
        curve->series->device = device;
        curve->series->axis = AXIS_SECOND;
    }
}

void curve_count_samples_instead(struct series *series)
{
    series->axis = AXIS_SAMPLE;
    for (size_t i = 0; i < series->points.count; i++)
        series->points.items[i].x = (double)i * (double)series->stride;
}
