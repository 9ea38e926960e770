/* The rule layout-mismatch. Each fractal of L0A remembers where it was loaded from. An Mmad is reported only
 * if its fractals, read in the order of other products, make up one whole tile of their source. */
#include "check/layout/origins.h"
#include "isa/isa.h"
#include "uop/kinds/fractal_transpose.h"
#include "uop/kinds/img2col.h"
#include "uop/kinds/mmad.h"

#include <stdlib.h>

/* Load3D's matrix is numbered as if its rows were this far apart. */
#define IMG2COL_PITCH ((uint64_t)1 << 20)

typedef enum source_kind {
    SOURCE_UNKNOWN,
    SOURCE_L1,
    SOURCE_L1_TRANSPOSED,
    SOURCE_IMG2COL
} source_kind;

typedef struct fractal_source {
    uint64_t address; /* of the fractal's first element */
    uint64_t time;    /* of the load, in the history of L1 */
    ascsim_site site;
    source_kind kind;
} fractal_source;

typedef struct cube_layout {
    l1_history l1;
    fractal_source l0a[];
} cube_layout;

typedef struct layout_checker {
    observer interface;
    size_t core_count, fractals;
    cube_layout **cores; /* by the place of a team's first core; NULL until used */
} layout_checker;

/* The fractals of one left matrix. */
typedef struct tile {
    const cube_layout *layout;
    const fractal_source *first;
    uint32_t high, deep, bits;
    bool filled_nz; /* the order in question, which is not the product's */
} tile;

static const fractal_source *fractal_at(const tile *t, uint32_t row, uint32_t depth) {
    return t->first + (t->filled_nz ? depth * t->high + row : row * t->deep + depth);
}

static uint64_t origin_of(const tile *t, const fractal_source *fractal, uint64_t offset) {
    return fractal->kind == SOURCE_IMG2COL
               ? fractal->address
               : origins_find(&t->layout->l1, fractal->address + offset, fractal->time);
}

/* Whether the fractals' sources, or with `trace` their origins, are these steps apart. */
static bool steps_evenly(const tile *t, bool trace, uint64_t row_step, uint64_t depth_step) {
    uint64_t corner = trace ? origin_of(t, t->first, 0) : t->first->address;
    for (uint32_t i = 1; i < t->high * t->deep; i++) {
        uint32_t row = t->filled_nz ? i % t->high : i / t->deep,
                 depth = t->filled_nz ? i / t->high : i % t->deep;
        const fractal_source *fractal = fractal_at(t, row, depth);
        if (fractal->kind != t->first->kind || (trace ? origin_of(t, fractal, 0) : fractal->address) !=
                                                   corner + row * row_step + depth * depth_step)
            return false;
    }
    return true;
}

static bool is_tile_of_source(const tile *t) {
    if (t->first->kind == SOURCE_IMG2COL)
        return steps_evenly(t, true, FRACTAL_ROWS * IMG2COL_PITCH, BLOCK_BYTES);
    uint64_t corner = origin_of(t, t->first, 0), below = origin_of(t, t->first, BLOCK_BYTES);
    if (corner && below > corner + BLOCK_BYTES) {
        uint64_t pitch = below - corner;
        return t->first->kind == SOURCE_L1
                   ? steps_evenly(t, true, FRACTAL_ROWS * pitch, BLOCK_BYTES)
                   : steps_evenly(t, true, FRACTAL_ROWS * t->bits / 8, 256 / t->bits * pitch);
    }
    /* The data came as fractals already. Gathering Nz into Zz still shows, unless the tile is square: then it
     * is also how one gathers Zz into Nz. */
    uint64_t stride = fractal_at(t, 0, 1)->address - t->first->address;
    return !t->filled_nz && t->first->kind == SOURCE_L1 && t->high != t->deep &&
           (int64_t)stride >= t->high * FRACTAL_BYTES && steps_evenly(t, false, FRACTAL_BYTES, stride);
}

static fractal_source *source_slot(cube_layout *layout, const core *c, uint64_t address) {
    return &layout->l0a[(address - c->base[ASCSIM_L0A]) / FRACTAL_BYTES];
}

static void check_product(const layout_checker *checker, cube_layout *layout, const event *e) {
    const uop_mmad *op = (const uop_mmad *)e->work.op;
    const ascsim_profile *profile = e->core->profile;
    uint32_t bits = ascsim_dtype_bits((ascsim_dtype)op->a_type);
    tile t = {layout,
              source_slot(layout, e->core, op->head.address[MMAD_A]),
              ceil_div(op->m, FRACTAL_ROWS),
              ceil_div((uint64_t)op->k * bits, BLOCK_BYTES * 8),
              bits,
              !profile->l0a_is_nz};
    if (t.high < 2 || t.deep < 2 || t.first + (size_t)t.high * t.deep > layout->l0a + checker->fractals ||
        t.first->kind == SOURCE_UNKNOWN || !is_tile_of_source(&t))
        return;
    finding *f = report(e->core, RULE_LAYOUT_MISMATCH, e->site,
                        "%s on %s reads L0A in %s order, but it was filled in %s order", e->name, profile->id,
                        t.filled_nz ? "Zz" : "Nz", t.filled_nz ? "Nz" : "Zz");
    finding_note(f, t.first->site, "the tile of %u x %u fractals was loaded here, %s", t.high, t.deep,
                 t.filled_nz ? "with the fractals of one depth together"
                             : "with the fractals of 16 rows together");
    finding_help(f, "put the fractal of rows 16*i and depth j at index %s",
                 t.filled_nz ? "i * ceil(k / C0) + j" : "j * ceil(m / 16) + i");
}

static void note_copy(cube_layout *layout, const event *e, fractal_source source) {
    const uop_copy *op = (const uop_copy *)e->work.op;
    uint32_t count = op->loops.dims ? op->loops.count[0] : 1;
    int64_t dst_stride = count > 1 ? op->dst_stride[0] : 0, src_stride = count > 1 ? op->src_stride[0] : 0;
    for (uint32_t step = 0; step < count; step++) {
        fractal_source *slot = source_slot(layout, e->core, op->head.address[0] + step * dst_stride);
        source.address = op->head.address[1] + step * src_stride;
        for (uint64_t done = 0; done < op->run; done += FRACTAL_BYTES, source.address += FRACTAL_BYTES)
            *slot++ = source;
    }
}

static void note_transposition(cube_layout *layout, const event *e, fractal_source source) {
    const uop_fractal_transpose *op = (const uop_fractal_transpose *)e->work.op;
    uint32_t part_offset = op->bits == 32 ? FRACTAL_BYTES / 2 : FRACTAL_ROWS * op->bits / 8;
    for (uint32_t outer = 0; outer < op->count[1]; outer++) {
        for (uint32_t inner = 0; inner < op->count[0]; inner++) {
            uint64_t dst = op->head.address[0] + inner * op->dst_stride[0] + outer * op->dst_stride[1];
            source.address = op->head.address[1] + inner * op->src_stride[0] + outer * op->src_stride[1];
            for (uint32_t part = 0; part < square_parts(op->bits); part++, source.address += part_offset)
                *source_slot(layout, e->core, dst + part * op->dst_part) = source;
        }
    }
}

static void note_img2col(cube_layout *layout, const event *e, fractal_source source) {
    const uop_img2col *op = (const uop_img2col *)e->work.op;
    uint64_t map = (op->head.address[1] - e->core->base[ASCSIM_L1]) << 40;
    for (uint32_t i = 0; i < op->m.stored; i += FRACTAL_ROWS) {
        fractal_source *slot =
            source_slot(layout, e->core, op->head.address[0] + i / FRACTAL_ROWS * op->row_stride);
        source.address = map + (op->m.start + i) * IMG2COL_PITCH + op->k.start * op->bits / 8;
        for (uint32_t j = 0; j < op->k.stored; j += 256 / op->bits, source.address += BLOCK_BYTES) {
            *slot = source;
            slot += op->column_stride / FRACTAL_BYTES;
        }
    }
}

static void forget(cube_layout *layout, const event *e) {
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++) {
        byte_span span = region_span(r);
        for (int64_t at = span.first; r->operand == 0 && at < span.end; at += FRACTAL_BYTES)
            source_slot(layout, e->core, r->address + (uint64_t)at)->kind = SOURCE_UNKNOWN;
    }
}

static bool is_one_plain_tile(const uop_img2col *op) {
    return !op->transposed && op->m.extent <= op->m.piece && op->k.extent <= op->k.piece;
}

static void note_load(cube_layout *layout, const event *e) {
    const uop *op = e->work.op;
    const uop_copy *copy = (const uop_copy *)op;
    fractal_source source = {.time = layout->l1.count, .site = e->site};
    if (op->kind == UOP_copy && e->work.operands[1].space == ASCSIM_L1 && copy->loops.dims <= 1) {
        source.kind = SOURCE_L1;
        note_copy(layout, e, source);
    } else if (op->kind == UOP_fractal_transpose) {
        source.kind = SOURCE_L1_TRANSPOSED;
        note_transposition(layout, e, source);
    } else if (op->kind == UOP_img2col && is_one_plain_tile((const uop_img2col *)op)) {
        source.kind = SOURCE_IMG2COL;
        note_img2col(layout, e, source);
    } else {
        forget(layout, e);
    }
}

static void note_l1_write(cube_layout *layout, const event *e) {
    bool from_global = e->work.op->kind == UOP_copy && e->work.operands[1].space == ASCSIM_GM;
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++)
        if (r->operand == 0)
            origins_record(&layout->l1, r, from_global ? (const uop_copy *)e->work.op : NULL);
}

static void notify(observer *self, const event *e) {
    layout_checker *checker = (layout_checker *)self;
    ascsim_space space = (ascsim_space)e->work.operands[0].space;
    /* A fill only pads a matrix in L1. */
    if (e->work.op->kind != UOP_mmad && space != ASCSIM_L0A &&
        (space != ASCSIM_L1 || e->work.op->kind == UOP_fill))
        return;
    cube_layout **layout = &checker->cores[core_team(e->core)[0]->physical];
    if (!*layout)
        *layout = new_array(1, sizeof(cube_layout) + checker->fractals * sizeof(fractal_source));
    if (e->work.op->kind == UOP_mmad)
        check_product(checker, *layout, e);
    else if (space == ASCSIM_L0A)
        note_load(*layout, e);
    else
        note_l1_write(*layout, e);
}

static void destroy(observer *self) {
    layout_checker *checker = (layout_checker *)self;
    for (size_t i = 0; i < checker->core_count; i++)
        free(checker->cores[i]);
    free(checker->cores);
    free(checker);
}

observer_factory layout_observer;

bool layout_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                     ascsim_error *error) {
    (void)options, (void)error;
    size_t fractals = ceil_div(device->profile->buffer_bytes[ASCSIM_L0A], FRACTAL_BYTES);
    if (!device->checks || !fractals)
        return true;
    layout_checker *checker = NEW(layout_checker, 1);
    *checker = (layout_checker){{1u << EVENT_UOP, notify, destroy},
                                device->core_count,
                                fractals,
                                NEW(cube_layout *, device->core_count)};
    *made = &checker->interface;
    return true;
}
