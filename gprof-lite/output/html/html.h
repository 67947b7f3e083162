/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The HTML report. */
#ifndef OUTPUT_HTML_HTML_H
#define OUTPUT_HTML_HTML_H

#include "analysis/page/page.h"
#include "output/output.h"

/* It takes a struct page. */
report_writer html_write;

/* The room that the page has for samples and calls, as a multiple of what they take now. */
double html_room_for_samples(const struct page *page);

#endif
