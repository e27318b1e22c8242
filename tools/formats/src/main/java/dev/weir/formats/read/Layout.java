package dev.weir.formats.read;

import dev.weir.formats.internal.csv.Asides;
import dev.weir.formats.internal.csv.CsvExtractor;
import dev.weir.formats.internal.csv.CsvFramer;
import dev.weir.formats.internal.csv.Header;
import dev.weir.formats.internal.influx.LineProtocolExtractor;
import dev.weir.formats.internal.json.JsonExtractor;
import dev.weir.formats.internal.json.JsonFramer;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.LineExtractor;
import dev.weir.formats.internal.record.LineFramer;
import dev.weir.formats.internal.record.TopicExtractor;
import dev.weir.formats.internal.text.Text;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one file is arranged.
 *
 * @param header the cells of a CSV header as they are written, or the names of the elements of JSON arrays
 * @param inArray whether JSON records are the elements of an array
 * @param beginsWithValue whether a CSV row begins with a number or a time, so that one which begins with "Total" is no
 *     record
 * @param envelope null for a file or a pipe
 */
record Layout(
        InputFormat format,
        byte delimiter,
        List<String> header,
        boolean inArray,
        boolean beginsWithValue,
        @Nullable Envelope envelope) {
    /**
     * Marks records that came in a message. With {@code timeIsNanos}, the column {@code time} is always nanoseconds.
     */
    record Envelope(boolean hasTopic, boolean timeIsNanos) {}

    Layout(InputFormat format, byte delimiter, List<String> header, boolean inArray, boolean beginsWithValue) {
        this(format, delimiter, header, inArray, beginsWithValue, null);
    }

    Layout in(Envelope message) {
        return new Layout(format, delimiter, header, inArray, beginsWithValue, message);
    }

    static Layout of(InputFormat format, List<String> names) {
        return new Layout(format, (byte) 0, format == InputFormat.LINES ? List.of("line") : names, false, false);
    }

    static Layout csv(byte delimiter, List<String> header) {
        return new Layout(InputFormat.CSV, delimiter, header, false, false);
    }

    /** A framer for what follows the header, or the array's opening bracket. */
    Framer newFramer() {
        return switch (format) {
            case CSV -> new CsvFramer(delimiter, asides());
            case JSON -> new JsonFramer(inArray);
            case JSONL, INFLUX, LINES -> new LineFramer(format == InputFormat.INFLUX);
        };
    }

    Asides asides() {
        return new Asides(delimiter, header, beginsWithValue);
    }

    /** For a message with a topic, {@code file} is the topic. */
    Extractor newExtractor(List<String> columns, String file) {
        return hasTopic()
                ? new TopicExtractor(columns, file, own -> newOwnExtractor(own, file))
                : newOwnExtractor(columns, file);
    }

    private boolean hasTopic() {
        return envelope != null && envelope.hasTopic;
    }

    private Extractor newOwnExtractor(List<String> columns, String file) {
        Columns known = columns();
        for (String column : known.isComplete() ? columns : List.<String>of()) {
            if (new Header(header).find(column).length == 0) {
                throw new InputException(file + " has no column " + column + ". Its columns are "
                        + Text.printable(String.join(", ", known.names()), 400) + ".");
            }
        }
        return switch (format) {
            case CSV -> new CsvExtractor(delimiter, header, columns);
            case JSON, JSONL -> JsonExtractor.create(columns, header);
            case INFLUX -> new LineProtocolExtractor(columns, envelope != null);
            case LINES -> new LineExtractor(columns);
        };
    }

    Columns columns() {
        return columns("");
    }

    Columns columns(String file) {
        List<String> names = new Header(header).names;
        return new Columns(
                file,
                format,
                hasTopic()
                        ? Stream.concat(names.stream(), Stream.of(TopicExtractor.COLUMN))
                                .distinct()
                                .toList()
                        : names);
    }

    /** The names that one record brings, where there is no header. */
    List<String> namesIn(byte[] record, int from, int to) {
        return switch (format) {
            case CSV, LINES -> List.of();
            case JSON, JSONL -> JsonExtractor.names(record, from, to, header);
            case INFLUX -> LineProtocolExtractor.names(record, from, to);
        };
    }
}
