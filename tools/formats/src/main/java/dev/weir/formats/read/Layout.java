package dev.weir.formats.read;

import java.util.List;

/**
 * How one file is arranged.
 *
 * @param header the header's cells as they are written; only CSV has any
 * @param inArray whether JSON records are the elements of an array
 */
record Layout(InputFormat format, byte delimiter, List<String> header, boolean inArray) {
    static Layout of(InputFormat format) {
        return new Layout(format, (byte) 0, List.of(), false);
    }

    static Layout csv(byte delimiter, List<String> header) {
        return new Layout(InputFormat.CSV, delimiter, header, false);
    }

    /** A framer for what follows the header, or the array's opening bracket. */
    Framer newFramer() {
        return switch (format) {
            case CSV -> new CsvFramer(delimiter);
            case JSON -> new JsonFramer(inArray);
            case JSONL, INFLUX -> new LineFramer(format == InputFormat.INFLUX);
        };
    }

    Columns columns() {
        return columns("");
    }

    Columns columns(String file) {
        return new Columns(file, format, new Header(header).names);
    }

    /** The names that one record brings, where there is no header. */
    List<String> namesIn(byte[] record, int from, int to) {
        return switch (format) {
            case CSV -> List.of();
            case JSON, JSONL -> JsonExtractor.names(record, from, to);
            case INFLUX -> LineProtocolExtractor.names(record, from, to);
        };
    }
}
