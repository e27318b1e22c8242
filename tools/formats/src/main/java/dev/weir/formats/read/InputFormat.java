package dev.weir.formats.read;

import java.util.Locale;

/** How records are written. */
public enum InputFormat {
    /** A row of cells for each record, with any delimiter. */
    CSV,
    /** A JSON object or array on each line. */
    JSONL,
    /** JSON objects over any number of lines, in one array or one after another. */
    JSON,
    /** InfluxDB line protocol. */
    INFLUX,
    /** Any text, with each line in the column {@code line}. */
    LINES;

    /** The format of that name, in any case, or else an {@link IllegalArgumentException}. */
    public static InputFormat named(String name) {
        for (InputFormat format : values()) {
            if (format.name().equalsIgnoreCase(name)) {
                return format;
            }
        }
        throw new IllegalArgumentException("the input format is csv, jsonl, json, influx or lines, not " + name);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
