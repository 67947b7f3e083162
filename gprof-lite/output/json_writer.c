/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/json_writer.h"

#include <math.h>

#include "output/escape.h"

static void start_value(struct json_writer *json, const char *key)
{
	if (json->needs_comma)
		print(json->out, ",");
	if (key)
		print_format(json->out, "\n\"%s\":", key);
	json->needs_comma = true;
}

void json_open(struct json_writer *json, const char *key, char bracket)
{
	start_value(json, key);
	print_bytes(json->out, &bracket, 1);
	json->needs_comma = false;
}

void json_close(struct json_writer *json, char bracket)
{
	print_bytes(json->out, &bracket, 1);
	json->needs_comma = true;
}

void json_put_number(struct json_writer *json, const char *key, double number)
{
	start_value(json, key);
	if (round(number) < 0)
		print(json->out, "-");
	print_count(json->out, 0, (uint64_t)fmin(fabs(round(number)), 1.8e19));
}

void json_put_flag(struct json_writer *json, const char *key, bool flag)
{
	start_value(json, key);
	print(json->out, flag ? "true" : "false");
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
	start_value(json, key);
	print_json_string(json->out, text);
}

void json_put_name(struct json_writer *json, const char *key, const char *name)
{
	size_t length = strlen(name), head = json->longest_name / 2;

	if (length <= json->longest_name) {
		json_put_text(json, key, name);
		return;
	}

	size_t tail = length - head;

	while (text_continues_character(name[tail]))
		tail++;

	AUTO(pointer)
	char *ends = text_format("%.*s…%s", (int)text_length_within(name, head), name, name + tail);

	json->cut_names++;
	json_put_text(json, key, ends);
}
