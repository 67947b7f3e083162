/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parts of the HTML report; page/data.js describes their data. */
#ifndef OUTPUT_HTML_PARTS_H
#define OUTPUT_HTML_PARTS_H

#include "analysis/page/page.h"
#include "output/json_writer.h"
#include "output/output.h"

/* What comes before and after the data.  They are made from page/. */
extern const unsigned char html_head[], html_tail[];

void html_write_threads(struct json_writer *json, const struct thread_list *threads);
void html_write_samples(struct json_writer *json, const struct page *page);
void html_write_layout(struct json_writer *json, const struct page *page, struct notes *notes);
void html_write_source(struct json_writer *json, const struct annotation *annotation,
		       struct notes *notes);

#endif
