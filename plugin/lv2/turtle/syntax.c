#include "turtle.h"

#include <stdlib.h>

void write_string(FILE* file, int indent, const char* predicate, const char* text) {
    fprintf(file, "%*s%s \"", indent, "", predicate);
    for (; *text; ++text) {
        fprintf(file, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
    fputs("\" ;\n", file);
}

void write_number(FILE* file, int indent, const char* predicate, float value) {
    char text[64];
    int decimals = 1;
    do {
        snprintf(text, sizeof text, "%.*f", decimals, (double)value);
    } while (strtof(text, NULL) != value && ++decimals < 20);
    fprintf(file, "%*s%s %s ;\n", indent, "", predicate, text);
}

void write_prefixes(FILE* file) {
    fputs("@prefix atom: <http://lv2plug.in/ns/ext/atom#> .\n"
          "@prefix doap: <http://usefulinc.com/ns/doap#> .\n"
          "@prefix foaf: <http://xmlns.com/foaf/0.1/> .\n"
          "@prefix log: <http://lv2plug.in/ns/ext/log#> .\n"
          "@prefix lv2: <http://lv2plug.in/ns/lv2core#> .\n"
          "@prefix opts: <http://lv2plug.in/ns/ext/options#> .\n"
          "@prefix param: <http://lv2plug.in/ns/ext/parameters#> .\n"
          "@prefix patch: <http://lv2plug.in/ns/ext/patch#> .\n"
          "@prefix pg: <http://lv2plug.in/ns/ext/port-groups#> .\n"
          "@prefix pprops: <http://lv2plug.in/ns/ext/port-props#> .\n"
          "@prefix pset: <http://lv2plug.in/ns/ext/presets#> .\n"
          "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"
          "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
          "@prefix rsz: <http://lv2plug.in/ns/ext/resize-port#> .\n"
          "@prefix state: <http://lv2plug.in/ns/ext/state#> .\n"
          "@prefix ui: <http://lv2plug.in/ns/extensions/ui#> .\n"
          "@prefix units: <http://lv2plug.in/ns/extensions/units#> .\n"
          "@prefix urid: <http://lv2plug.in/ns/ext/urid#> .\n",
          file);
}
