/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where in the source a function is defined, and where an inlined one is called. */
#include "symbols/dwarf/reader.h"

/* libdw's dwarf_decl_file will not do: it takes file 0 for none, although DWARF 5 has one. */
static const char *read_file(struct dwarf_reader *reader, Dwarf_Attribute *attribute)
{
	Dwarf_Word index;
	Dwarf_Die unit;
	Dwarf_Files *files;

	if (dwarf_formudata(attribute, &index) ||
	    !dwarf_unit_with_files(reader, attribute->cu, &unit) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return dwarf_keep_path(reader, &unit, dwarf_filesrc(files, (size_t)index, NULL, NULL));
}

const char *dwarf_declaring_file(struct dwarf_reader *reader, Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	if (dwarf_attr_integrate(function, DW_AT_decl_file, &attribute))
		return read_file(reader, &attribute);
	return dwarf_diecu(function, &unit, NULL, NULL) ?
		       dwarf_keep_path(reader, &unit, dwarf_diename(&unit)) :
		       NULL;
}

/* A lambda's function has no place of its own, but the type or function around it has. */
struct source_place dwarf_definition_of(struct dwarf_reader *reader, Dwarf_Die *function)
{
	Dwarf_Die declaration = *function, *place = function;
	AUTO(pointer) Dwarf_Die *scopes = NULL;
	Dwarf_Attribute attribute;
	int line = 0;

	if (dwarf_decl_line(function, &line)) {
		dwarf_formref_die(dwarf_attr(&declaration, DW_AT_abstract_origin, &attribute),
				  &declaration);
		dwarf_formref_die(dwarf_attr(&declaration, DW_AT_specification, &attribute),
				  &declaration);
		for (int i = 1, count = dwarf_getscopes_die(&declaration, &scopes);
		     i < count && !line; i++)
			if (!dwarf_decl_line(&scopes[i], &line))
				place = &scopes[i];
	}
	return (struct source_place){ line ? dwarf_declaring_file(reader, place) : NULL,
				      (uint32_t)line };
}

struct source_place dwarf_site_of(struct dwarf_reader *reader, Dwarf_Die *inlined_call)
{
	Dwarf_Attribute attribute;
	Dwarf_Word line = 0;

	dwarf_formudata(dwarf_attr(inlined_call, DW_AT_call_line, &attribute), &line);
	if (!line)
		return (struct source_place){ 0 };
	return (struct source_place){ read_file(reader, dwarf_attr(inlined_call, DW_AT_call_file,
								   &attribute)),
				      (uint32_t)line };
}
