package dev.weir.formats.write;

/** How rows are written. All are UTF-8. */
public enum Format {
    /** Aligned columns for a terminal. Control characters in the data are shown as escapes. */
    TABLE,
    /** RFC 4180 with a header, and lines that end in a line feed. */
    CSV,
    /** One JSON object a line. */
    JSONL,
    /** CSV that Excel opens as typed: text never becomes a formula, a number or a date. */
    SPREADSHEET
}
