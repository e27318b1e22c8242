package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.Signal;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.value.Ambiguity;
import dev.weir.formats.internal.value.ColumnConventions;
import dev.weir.formats.internal.value.FieldColumn;
import dev.weir.formats.internal.value.NumberReader;
import dev.weir.formats.internal.value.TimePattern;
import dev.weir.internal.codec.TimeParser;
import dev.weir.internal.codec.TimeZoneText;
import dev.weir.internal.value.ZoneOffsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves an {@link Ambiguity} by looking ahead for a value that shows the column's date order or decimal mark. */
final class AmbiguityResolver {
    /** Limits the look-ahead for a decimal mark, which can be guessed. A date order cannot, so that has no limit. */
    private static final int RECORDS_FOR_NUMBERS = 10_000;

    /** What the column itself showed, or 0. */
    private byte verdict;

    private boolean sawPoint;
    private boolean sawComma;

    private final boolean ofDates;
    private final String column;
    private final NumberReader numbers = new NumberReader();
    private final TimeParser dates = new TimeParser(new TimeZoneText(new ZoneOffsets(ZoneOffset.UTC)));
    private int records;

    private final @Nullable ComputedColumn computed;

    private AmbiguityResolver(boolean ofDates, String column, @Nullable ComputedColumn computed) {
        this.computed = computed;
        this.ofDates = ofDates;
        this.column = column;
    }

    /**
     * Finds the convention of the column at which a decoder has stopped and records it, or throws if nothing shows it.
     */
    static void settle(
            Ambiguity ambiguity, Decoder decoder, Consumer<AmbiguityResolver> showRecordsAhead, String place) {
        FieldColumn field = decoder.stoppedAt();
        ColumnConventions conventions = decoder.facts.of(field.name);
        String found = found(ambiguity, decoder);
        if (ambiguity.kind == Ambiguity.Kind.ZONE) {
            throw new InputException(place + ": " + describe(ambiguity, decoder));
        }
        AmbiguityResolver resolver = new AmbiguityResolver(
                ambiguity.kind == Ambiguity.Kind.DATE_ORDER, field.name, decoder.computationOf(field));
        showRecordsAhead.accept(resolver);
        if (resolver.ofDates && resolver.verdict == 0) {
            throw new InputException(place + ": " + describe(ambiguity, decoder));
        } else if (resolver.ofDates) {
            conventions.learnDateOrder(resolver.verdict);
            return;
        }
        byte delimiter = decoder.layout.delimiter();
        byte mark = resolver.verdict != 0 ? resolver.verdict : resolver.likelyMark(ambiguity.kind, delimiter);
        if (mark == 0) {
            throw new InputException(place + ": " + found
                    + ", which could be a fraction or thousands. Say which with --decimal-mark . or --decimal-mark ,");
        }
        if (resolver.verdict == 0 && ambiguity.kind == Ambiguity.Kind.POINT && delimiter == ';') {
            decoder.facts.notice(
                    found + ", which is read as a fraction. If the point groups thousands, give --decimal-mark ,");
        }
        conventions.learnDecimalMark(mark);
    }

    /** Why the time at which a decoder has stopped cannot be read, and the way out. */
    static String describe(Ambiguity ambiguity, Decoder decoder) {
        return found(ambiguity, decoder)
                + (ambiguity.kind == Ambiguity.Kind.ZONE
                        ? ", and several zones have that abbreviation. Say which with --zone, such as Europe/London, America/Chicago or Asia/Kolkata."
                        : ", in which day and month could be swapped. Say which with --time-format \""
                                + TimePattern.fitting(ambiguity.value, true) + "\" or \""
                                + TimePattern.fitting(ambiguity.value, false) + "\".");
    }

    private static String found(Ambiguity ambiguity, Decoder decoder) {
        return "column " + decoder.stoppedAt().name + " has '" + Text.printable(ambiguity.value, 80) + "'";
    }

    private byte likelyMark(Ambiguity.Kind kind, byte delimiter) {
        if (delimiter == ',') {
            return '.';
        }
        if (kind == Ambiguity.Kind.POINT) {
            return (byte) (sawComma ? 0 : '.');
        }
        if (sawPoint != sawComma) {
            return (byte) (sawPoint ? '.' : ',');
        }
        return (byte) (delimiter == ';' && !sawPoint ? ',' : 0);
    }

    boolean wantsMore() {
        return verdict == 0 && (ofDates || records < RECORDS_FOR_NUMBERS);
    }

    /** Whether later files count too. Each has a decimal mark of its own. */
    boolean spansFiles() {
        return ofDates;
    }

    /** Reads on until there is a verdict, or nothing more to read now. */
    void look(RecordReader reader, Signal signal) {
        Layout layout = reader.layout();
        if (layout == null) {
            return;
        }
        List<String> columns = ofDates
                ? (computed == null ? List.of(column) : computed.columns())
                : layout.columns().names();
        int own = columns.indexOf(column);
        Extractor values = layout.newExtractor(columns, reader.name);
        while (wantsMore() && !signal.isStopped() && reader.next()) {
            records++;
            Framer record = reader.framer();
            if (reader.overlong == null && values.extractAlone(reader.buffer(), record.start, record.end) == null) {
                if (computed != null) {
                    computed.compute(values, IntStream.range(0, columns.size()).toArray());
                    see(computed.text, 0, computed.length, true);
                }
                for (int i = 0; computed == null && i < columns.size(); i++) {
                    if (values.types[i] == Extractor.STRING) {
                        int from = Text.skipSpaces(values.bytes, values.starts[i], values.ends[i]);
                        see(values.bytes, from, Text.trimEnd(values.bytes, from, values.ends[i]), i == own);
                    }
                }
            }
        }
    }

    private void see(byte[] bytes, int from, int to, boolean own) {
        if (ofDates) {
            verdict = dates.parse(bytes, from, to, (byte) 0) == TimeParser.Outcome.READ ? dates.orderShown : 0;
            return;
        }
        boolean point = numbers.read(bytes, from, to, (byte) '.');
        boolean comma = numbers.read(bytes, from, to, (byte) ',');
        if (point != comma) {
            sawPoint |= point;
            sawComma |= comma;
            if (own) {
                verdict = (byte) (point ? '.' : ',');
            }
        }
    }
}
