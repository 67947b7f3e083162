/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=pprof: the messages of pprof's profile.proto, in gzip. */
#include "output/export/exports.h"

#if HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>

/* The numbers of the fields, by message. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING };
enum { PERIOD_TYPE = 11, PERIOD, COMMENT };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum { ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_FILES, MAPPING_HAS_LINES };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4, LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_SYMBOL, FUNCTION_FILE, FUNCTION_LINE };

struct message {
	uint8_t *items;
	size_t length, capacity;
};

struct profile_writer {
	struct printer *out;
	z_stream gzip;
	struct message field, inner, innermost;
	uint64_t string_count;
};

static void put_varint(struct message *message, uint64_t number)
{
	for (; number >> 7; number >>= 7)
		ARRAY_PUSH(*message) = (uint8_t)(number | 0x80);
	ARRAY_PUSH(*message) = (uint8_t)number;
}

static void put_number(struct message *message, unsigned field, uint64_t number)
{
	put_varint(message, field << 3);
	put_varint(message, number);
}

/* Adds the part to the message as a field, and empties the part. */
static void put_part(struct message *message, unsigned field, struct message *part)
{
	put_varint(message, field << 3 | 2);
	put_varint(message, part->length);
	FOR_EACH (byte, *part)
		ARRAY_PUSH(*message) = *byte;
	part->length = 0;
}

static void compress_field(struct profile_writer *writer, int flush)
{
	uint8_t bytes[4096];

	writer->gzip.next_in = writer->field.items;
	writer->gzip.avail_in = (unsigned)writer->field.length;
	do {
		writer->gzip.next_out = bytes;
		writer->gzip.avail_out = sizeof(bytes);
		deflate(&writer->gzip, flush);
		print_bytes(writer->out, bytes, sizeof(bytes) - writer->gzip.avail_out);
	} while (!writer->gzip.avail_out);
	writer->field.length = 0;
}

static void write_inner(struct profile_writer *writer, unsigned field)
{
	put_part(&writer->field, field, &writer->inner);
	compress_field(writer, Z_NO_FLUSH);
}

/* Returns the string's number.  This may be called while another message is being made. */
static uint64_t write_string(struct profile_writer *writer, const char *text)
{
	if (!text)
		return 0;

	AUTO(pointer) char *valid = text_make_printable(text_as_utf8(text));

	put_part(&writer->field, STRING, &(struct message){ (uint8_t *)valid, strlen(valid), 0 });
	return writer->string_count++;
}

static void write_type(struct profile_writer *writer, unsigned field, const char *name,
		       const char *unit)
{
	put_number(&writer->inner, TYPE_NAME, write_string(writer, name));
	put_number(&writer->inner, TYPE_UNIT, write_string(writer, unit));
	write_inner(writer, field);
}

static void write_missing_counts(struct profile_writer *writer,
				 const struct missing_counts *missing)
{
	FOR_EACH (sentence, missing->sentences)
		put_number(&writer->field, COMMENT, write_string(writer, *sentence));
}

static void write_start(struct profile_writer *writer, const struct stack_export *export)
{
	const struct measure *measure = export->tree->measure;

	write_string(writer, "");
	if (export->calls.length) {
		write_type(writer, SAMPLE_TYPE, "calls", "count");
		put_number(&writer->field, COMMENT,
			   write_string(writer, "A function with 0 calls was not counted."));
	}
	write_missing_counts(writer, &export->missing);
	write_type(writer, SAMPLE_TYPE, measure->name, measure->value_unit);
	write_type(writer, PERIOD_TYPE, measure->name, measure->value_unit);
	put_number(&writer->field, PERIOD,
		   export->rate ? whole_value(measure->values_per_unit / export->rate) : 0);
	put_number(&writer->inner, ID, 1);
	put_number(&writer->inner, MAPPING_FILE, write_string(writer, export->program));
	for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_LINES; field++)
		put_number(&writer->inner, field, true);
	write_inner(writer, MAPPING);
}

/* Each function has one location, with its own id. */
static void write_function(struct profile_writer *writer, uint64_t id,
			   const struct shown_function *function)
{
	put_number(&writer->inner, ID, id);
	put_number(&writer->inner, FUNCTION_NAME, write_string(writer, function->name));
	/* pprof shortens a name that equals its symbol, if it looks like C++. */
	if (function->symbol && text_starts_with(function->symbol, "_Z") &&
	    !text_starts_with(function->name, "_Z"))
		put_number(&writer->inner, FUNCTION_SYMBOL, write_string(writer, function->symbol));
	put_number(&writer->inner, FUNCTION_FILE, write_string(writer, function->path));
	put_number(&writer->inner, FUNCTION_LINE, function->line);
	write_inner(writer, FUNCTION);
	put_number(&writer->innermost, LINE_FUNCTION, id);
	put_number(&writer->innermost, LINE_NUMBER, function->line);
	put_number(&writer->inner, ID, id);
	put_number(&writer->inner, LOCATION_MAPPING, 1);
	put_part(&writer->inner, LOCATION_LINE, &writer->innermost);
	write_inner(writer, LOCATION);
}

static void write_sample(struct profile_writer *writer, const struct stack_export *export,
			 const uint32_t *path, size_t depth, uint64_t calls, double value)
{
	for (size_t i = 0; i < depth; i++)
		put_varint(&writer->innermost, (uint64_t)path[i] + 1);
	put_part(&writer->inner, SAMPLE_LOCATION, &writer->innermost);
	if (export->calls.length)
		put_varint(&writer->innermost, calls);
	put_varint(&writer->innermost, whole_value(value));
	put_part(&writer->inner, SAMPLE_VALUE, &writer->innermost);
	write_inner(writer, SAMPLE);
}

struct error *pprof_write(struct output *output, const void *result)
{
	const struct stack_export *export = result;
	enum { WINDOW_WITH_GZIP = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
	const struct context_tree *tree = export->tree;
	AUTO(pointer) uint32_t *path = XNEWVEC(uint32_t, tree->contexts.length);
	struct profile_writer writer = { .out = output->out };

	if (deflateInit2(&writer.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WINDOW_WITH_GZIP,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		xmalloc_failed(sizeof(writer));
	write_start(&writer, export);
	for (size_t i = 0; i < tree->functions->length; i++)
		write_function(&writer, i + 1, &tree->functions->items[i]);
	for (uint32_t number = 1; number < tree->contexts.length; number++)
		if (tree->contexts.items[number].self > 0)
			write_sample(&writer, export, path, context_path(tree, number, path), 0,
				     tree->contexts.items[number].self);
	FOR_EACH (call, export->calls)
		write_sample(&writer, export, call->path, call->depth, call->count, 0);
	compress_field(&writer, Z_FINISH);
	deflateEnd(&writer.gzip);
	free(writer.field.items);
	free(writer.inner.items);
	free(writer.innermost.items);
	return NULL;
}
#endif
