/* Where this copy of ascsim keeps its parts, in a build tree or an installed one. */
#ifndef COMMON_LAYOUT_H
#define COMMON_LAYOUT_H

#include "base/base.h"

/* The files that ascsim-cc compiles, for word_matches. */
#define SOURCE_PATTERNS "*.[aA][sS][cC] *.cce *.[cC][pP][pP] *.cc *.cxx *.c++ *.[cC]"

typedef struct layout {
    char *programs, *headers, *libraries; /* folders */
    char *library;                        /* the shared library itself */
    char *compiler;                       /* ASCSIM_CXX; else the one that built ascsim; else c++ */
} layout;

const layout *layout_get(void);

/* Creates a folder that only this process uses, inside `parent` or else TMPDIR; NULL on failure. */
char *scratch_create(const char *parent, ascsim_error *error);

/* Removes such a folder with all in it, and frees the name, which may be NULL. */
void scratch_remove(char *folder);

/* Creates what it can of the folders that lead to a file. */
void make_folders_for(char *path);

#endif
