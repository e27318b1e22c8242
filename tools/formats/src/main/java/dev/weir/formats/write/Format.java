package dev.weir.formats.write;

/** How rows are written. All are UTF-8. */
public enum Format {
    /** Aligned columns for a terminal. Control characters in the data are shown as escapes. */
    TABLE,
    /** RFC 4180 with a header, and lines that end in a line feed. */
    CSV,
    /** One JSON object a line. */
    JSONL,
    /**
     * CSV that Excel opens as typed. It starts with a byte order mark, and an apostrophe goes before text that would be
     * run as a formula or lose digits, such as {@code =A1} or {@code 007}.
     */
    SPREADSHEET,
    /**
     * InfluxDB line protocol: the keys as tags, the first timestamp as the time, and the other columns as fields. It
     * cannot hold a null, a number that is not finite or a deleted row, and leaves those out.
     */
    INFLUX
}
