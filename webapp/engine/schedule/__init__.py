"""When a job's runs start: `calendar.calendar_of`, `times.next_times` and `words.in_words`."""
