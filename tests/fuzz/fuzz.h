/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the libFuzzer targets share. */
#ifndef FUZZ_H
#define FUZZ_H

#include "cli/report_run.h"

enum { FUZZ_TEXT_START = 0x1000, FUZZ_TEXT_SIZE = 0x400 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file with these bytes, until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* An executable of 16 functions.  The bits of the variant choose its machine. */
void fuzz_make_object(struct object *object, uint8_t variant);

/* A profile of that executable, with samples and calls in each function. */
void fuzz_make_profile(struct classic_file *profile);

/* Finishes loading, and writes the reports that the options choose to nowhere. */
void fuzz_write_reports(struct loaded *inputs, const struct options *options);

/* The same, after adding the profile. */
void fuzz_report(struct loaded *inputs, const struct options *options,
		 const struct classic_file *profile);

/* Frees the error, and tells whether there was none. */
bool fuzz_succeeds(struct error *error);

#endif
