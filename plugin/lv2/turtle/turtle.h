/// Writes the bundle's Turtle at build time, from the tables that the code itself uses.
#ifndef TACET_TURTLE_H
#define TACET_TURTLE_H

#include "../ports.h"

#include <stdio.h>

/// Writes a predicate and its string, escaped, on a line of their own.
void write_string(FILE* file, int indent, const char* predicate, const char* text);

/// Writes a number as the shortest literal that reads back as the same float.
void write_number(FILE* file, int indent, const char* predicate, float value);

void write_prefixes(FILE* file);
void write_plugins(FILE* file);

/// Lists the presets, for the manifest.
void write_preset_index(FILE* file);
void write_presets(FILE* file);

#endif
