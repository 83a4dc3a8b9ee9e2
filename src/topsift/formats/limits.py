"""How much one file may hold. Each limit is well above what a literature search exports."""

MAX_BYTES = 2 * 2**30  # unpacked
MAX_RECORDS = 1_000_000
MAX_FIELD = 2_000_000  # characters; papers with thousands of authors come to about a million
MAX_RECORD = 8_000_000  # characters in one record, and so in one line
MAX_LINES = 100_000_000
MAX_COLUMNS = 2_000  # distinct columns or tags
MAX_DEPTH = 100  # of nested XML elements
MAX_MEMBERS = 10_000  # files in an archive
MAX_MACRO = 2_000  # characters that BibTeX macros put in one field

# Real exports shrink about fivefold. Far more than that, at this size, is a decompression bomb.
MAX_RATIO = 100
RATIO_FROM_BYTES = 32 * 2**20

TOO_LARGE = f"it holds more than {MAX_BYTES // 2**30} GiB; split it into smaller files"
TOO_PACKED = f"it unpacks to more than {MAX_RATIO} times its size, which no real export does"
TOO_MANY_RECORDS = f"it holds more than {MAX_RECORDS:,} records; split it into smaller files"
TOO_MANY_LINES = f"it holds more than {MAX_LINES:,} lines; split it into smaller files"
TOO_MANY_COLUMNS = f"it has more than {MAX_COLUMNS:,} columns or kinds of field"
FIELD_TOO_LONG = f"a field is longer than the limit of {MAX_FIELD:,} characters"
RECORD_TOO_LONG = f"a record is longer than the limit of {MAX_RECORD:,} characters"
TOO_DEEP = f"the XML is nested more than {MAX_DEPTH} deep"
MACRO_TOO_LONG = f"a field's macros expand to more than {MAX_MACRO:,} characters"
TOO_MANY_MEMBERS = f"this archive holds more than {MAX_MEMBERS:,} files"
