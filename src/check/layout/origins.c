#include "check/layout/origins.h"

#include "base/base.h"

void origins_record(l1_history *history, const region *written, const uop_copy *copy) {
    l1_write *write = &history->writes[history->count++ % REMEMBERED_WRITES];
    byte_span span = region_span(written);
    write->first = written->address + (uint64_t)span.first;
    write->end = written->address + (uint64_t)span.end;
    if (copy && !(copy->head.flags & UOP_SERIAL))
        write->copy = *copy;
    else
        write->copy.run = 0;
}

/* Takes the loops from the widest stride inwards, which finds the step wherever they nest. */
static uint64_t source_of(const uop_copy *copy, uint64_t address) {
    uint64_t rest = address - copy->head.address[0], source = copy->head.address[1];
    for (int64_t outer = INT64_MAX;;) {
        int64_t stride = 0;
        uint32_t widest = 0;
        for (uint32_t d = 0; d < copy->loops.dims; d++) {
            if (copy->loops.count[d] > 1 && copy->dst_stride[d] < outer && copy->dst_stride[d] > stride) {
                stride = copy->dst_stride[d];
                widest = d;
            }
        }
        if (!stride)
            return rest < copy->run ? source + rest : 0;
        uint64_t step = MIN(rest / (uint64_t)stride, copy->loops.count[widest] - 1);
        rest -= step * (uint64_t)stride;
        source += step * (uint64_t)copy->src_stride[widest];
        outer = stride;
    }
}

uint64_t origins_find(const l1_history *history, uint64_t address, uint64_t time) {
    while (time > 0 && history->count - --time <= REMEMBERED_WRITES) {
        const l1_write *write = &history->writes[time % REMEMBERED_WRITES];
        if (address < write->first || address >= write->end)
            continue;
        uint64_t source = write->copy.run ? source_of(&write->copy, address) : 0;
        if (source || !write->copy.run)
            return source;
    }
    return 0;
}
