/* Watches for instructions that use a queue's buffer after FreeTensor. */
#include "isa/sync/buffers.h"

static void notify(observer *self, const event *e) {
    (void)self;
    for (int i = 0, checked = 0; i < e->work.region_count; i++) {
        int operand = e->work.regions[i].operand;
        if (!(checked >> operand & 1))
            buffers_require_live(e->work.instruction, e->work.operands[operand]);
        checked |= 1 << operand;
    }
}

static void destroy(observer *self) {
    (void)self;
}

observer_factory queues_observer;

bool queues_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                     ascsim_error *error) {
    (void)options, (void)error;
    static observer stateless = {1u << EVENT_UOP, notify, destroy};
    *made = device->checks ? &stateless : NULL;
    return true;
}
