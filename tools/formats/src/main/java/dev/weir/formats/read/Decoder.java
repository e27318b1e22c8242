package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.formats.internal.csv.CsvExtractor;
import dev.weir.formats.internal.csv.PlainRows;
import dev.weir.formats.internal.json.JsonExtractor;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.text.Utf8Check;
import dev.weir.formats.internal.value.Ambiguity;
import dev.weir.formats.internal.value.BooleanColumn;
import dev.weir.formats.internal.value.ColumnConventions;
import dev.weir.formats.internal.value.Facts;
import dev.weir.formats.internal.value.FieldColumn;
import dev.weir.formats.internal.value.FieldKind;
import dev.weir.formats.internal.value.NumberColumn;
import dev.weir.formats.internal.value.TextColumn;
import dev.weir.formats.internal.value.TimeColumn;
import dev.weir.formats.internal.value.TimeFormat;
import dev.weir.formats.internal.value.TimeReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of one layout into events, a block at a time: {@link #clear}, add records, convert them, and write
 * them out.
 */
final class Decoder {
    /** A wide schema gets fewer records in a block, so that the block stays in the cache. */
    private static final int MOST_VALUES = 16 << 10;

    final Layout layout;
    final Extractor values;
    final RecordBlock block;

    /** The last record that was added, as UTF-8, if it was not that already. */
    byte @Nullable [] transcoded;

    final Facts facts;
    private final Utf8Check utf8 = new Utf8Check();
    private final boolean needsTimeOfDay;
    private final @Nullable ComputedColumn computedTime;
    private final int[] placesForTime;
    private int converting;
    private final FieldColumn[] fields;
    private final @Nullable TimeColumn times;

    Decoder(Layout layout, String file, InputOptions options, Binding binding, Facts facts, int mostRecords) {
        this.layout = layout;
        this.facts = facts;
        List<String> columns = binding.columns();
        values = layout.newExtractor(columns, file);
        needsTimeOfDay = binding.needsTimeOfDay;
        computedTime = binding.computedTime == null ? null : new ComputedColumn(binding.computedTime);
        placesForTime = computedTime == null
                ? new int[0]
                : computedTime.columns().stream().mapToInt(columns::indexOf).toArray();
        fields = new FieldColumn[binding.entries.size()];
        block = new RecordBlock(columns.size(), Math.min(mostRecords, 1 + MOST_VALUES / (1 + fields.length)));
        Columns header = layout.columns();
        Layout.Envelope envelope = layout.envelope();
        facts.isForgetful = envelope != null;
        byte mark = options.decimalMark != 0 || (header.isComplete() && envelope == null)
                ? options.decimalMark
                : (byte) '.';
        String timeName = binding.timeColumn == null
                ? null
                : header.resolve(binding.timeColumn).orElse(binding.timeColumn);
        for (int i = 0; i < fields.length; i++) {
            Binding.Entry entry = binding.entries.get(i);
            String name = header.resolve(entry.column()).orElse(entry.column());
            FieldColumn.Origin origin = new FieldColumn.Origin(
                    block,
                    values,
                    i == 0 && computedTime != null ? columns.size() : columns.indexOf(entry.column()),
                    name);
            ColumnConventions conventions = facts.of(name);
            fields[i] = switch (entry.kind()) {
                case TEXT -> new TextColumn(entry.field(), origin);
                case DECIMAL, INTEGER, DOUBLE, JSON_NUMBER ->
                    new NumberColumn(entry.field(), entry.kind(), origin, conventions, mark);
                case BOOLEAN, JSON_BOOLEAN ->
                    new BooleanColumn(entry.field(), origin, entry.kind() == FieldKind.JSON_BOOLEAN);
                case TIME, TIMESTAMP -> {
                    boolean otherEpoch =
                            options.timeFormat.unitNanos() != 0 && timeName != null && !timeName.equals(name);
                    TimeFormat format = envelope != null && envelope.timeIsNanos() && name.equals("time")
                            ? TimeFormat.of("ns")
                            : otherEpoch ? TimeFormat.DETECTED : options.timeFormat;
                    TimeReader reader = new TimeReader(
                            name, conventions, format, options.zone, layout.format() == InputFormat.INFLUX);
                    yield new TimeColumn(entry.field(), origin, reader, entry.kind() == FieldKind.TIME);
                }
            };
        }
        times = timeName == null ? null : (TimeColumn) fields[0];
    }

    /** Starts a block of records that lie in this buffer. It must not change until they are converted. */
    void clear(byte[] buffer) {
        for (FieldColumn field : fields) {
            field.clear();
        }
        block.clear(buffer);
    }

    /** Adds the record that the reader has just found. */
    void add(RecordReader reader) {
        transcoded = null;
        if (reader.overlong != null) {
            block.addMalformed(Limits.TOO_LONG);
        } else {
            add(reader.buffer(), reader.framer());
        }
    }

    /** Adds the record that the layout's framer has just found. */
    void add(byte[] buffer, Framer record) {
        if (record.surelyAscii) {
            addExtracted(values.extract(buffer, record));
        } else {
            add(buffer, record.start, record.end);
        }
    }

    /** Adds a record in any encoding. It may throw a {@link Facts.Frozen}, and then adds nothing. */
    void add(byte[] bytes, int from, int to) {
        transcoded = null;
        boolean isAscii = Text.isAscii(bytes, from, to);
        boolean isUtf8 = isAscii || utf8.passes(bytes, from, to);
        if (isUtf8 && !isAscii && !facts.utf8) {
            facts.beginChange();
            facts.utf8 = true;
        }
        if (isUtf8) {
            addExtracted(values.extractAlone(bytes, from, to));
        } else if (facts.utf8) {
            block.addMalformed("the record is not UTF-8" + (facts.isForgetful ? "" : ", as those before it were"));
        } else {
            byte[] text = Text.decode(bytes, from, to).getBytes(StandardCharsets.UTF_8);
            boolean fits = text.length <= Limits.RECORD_BYTES;
            addExtracted(fits ? values.extractAlone(text, 0, text.length) : "the record is too long as UTF-8");
            transcoded = fits ? text : null;
        }
    }

    /** Converts the first record. If this throws an {@link Ambiguity}, settle that and start the block again. */
    void convertFirst() {
        for (converting = 0; converting < fields.length; converting++) {
            fields[converting].convert(0, 1);
        }
    }

    /** The field at which {@link #convertFirst} threw. */
    FieldColumn stoppedAt() {
        return fields[converting];
    }

    @Nullable
    ComputedColumn computationOf(FieldColumn field) {
        return field.equals(times) ? computedTime : null;
    }

    /** Null if the records have to be taken one by one. */
    @Nullable
    PlainRows newPlainRows() {
        return computedTime == null && values instanceof CsvExtractor csv
                ? csv.newPlainRows(block.capacity, layout.asides())
                : null;
    }

    /** The same for JSON Lines. */
    @Nullable
    JsonExtractor jsonLines() {
        return computedTime == null && layout.format() == InputFormat.JSONL ? (JsonExtractor) values : null;
    }

    /** Tells the time column where an earlier run has left it. */
    void resumeAfter(long greatestTime) {
        if (times != null && greatestTime != Long.MIN_VALUE) {
            times.resumeAfter(greatestTime);
        }
    }

    /**
     * Converts the other records while the facts are frozen. The block is cut short before any record that is ambiguous
     * or would change the facts, so that this record can be the first of the next block.
     */
    void convertRest() {
        for (FieldColumn field : fields) {
            try {
                field.convert(1, block.count);
            } catch (Ambiguity | Facts.Frozen needsToBeFirst) {
                block.count = field.current;
            }
        }
    }

    /** A record's time, or the least long. */
    long time(int lane) {
        return times == null ? Long.MIN_VALUE : times.time(lane);
    }

    /** Advice on the first record's time, if it may not be what its writer meant. */
    @Nullable
    String doubt() {
        return times == null || time(0) == Long.MIN_VALUE ? null : times.reader.doubt(time(0), needsTimeOfDay);
    }

    /** Sets the time and the fields of records that are not flawed. */
    void writeTo(EventBatch.Columns events) {
        for (FieldColumn field : fields) {
            field.writeTo(events);
        }
    }

    void writeTo(int lane, Event event) {
        String fault = block.fault(lane);
        if (fault != null) {
            event.malformed(fault);
            return;
        }
        for (FieldColumn field : fields) {
            field.writeTo(lane, event);
        }
    }

    private void addExtracted(@Nullable String fault) {
        if (fault == null) {
            block.add(values);
            if (computedTime != null) {
                computedTime.compute(values, placesForTime);
                block.addToLast(values.types.length, computedTime.text, computedTime.length);
            }
        } else {
            block.addMalformed(fault);
        }
    }
}
