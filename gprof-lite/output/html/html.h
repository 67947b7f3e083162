/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parts of the HTML report's data; page/data.js describes them. */
#ifndef OUTPUT_HTML_HTML_H
#define OUTPUT_HTML_HTML_H

#include "base/notes.h"
#include "output/export/exports.h"
#include "output/json_writer.h"

/* What comes before and after the data.  They are made from page/. */
extern const unsigned char html_head[], html_tail[];

void html_write_threads(struct json_writer *json, const struct run_threads *threads);
void html_write_page_data(struct json_writer *json, const struct views *views,
			  struct file_finder *files);
void html_write_layout(struct json_writer *json, const struct function_list *functions,
		       struct notes *notes);
void html_write_source(struct json_writer *json, const struct annotation *annotation,
		       struct notes *notes);

#endif
