/* A Chrome trace that is written as the work happens. Between launches the file is complete JSON. */
#ifndef CHECK_TRACE_TRACE_FILE_H
#define CHECK_TRACE_TRACE_FILE_H

#include "base/base.h"

typedef struct trace_file trace_file;

/* Devices that name the same path add to one trace. `*device_number` tells them apart. */
trace_file *trace_file_open(const char *path, uint32_t *device_number, ascsim_error *error);

/* `events` is JSON objects, each after a comma. Any thread may call this. */
void trace_file_append(trace_file *file, const char *events, size_t bytes);

/* Makes what has been appended a complete document. */
void trace_file_complete(trace_file *file);

void trace_file_close(trace_file *file);

#endif
