#ifndef TACET_LIVE_QUOTE_H
#define TACET_LIVE_QUOTE_H

/// Returns the text as a JSON string, as PipeWire's properties take it, for the caller to free.
char* quote_json(const char* text);

#endif
