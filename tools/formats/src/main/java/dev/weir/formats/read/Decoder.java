package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.EventBatch;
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

    private final Facts facts;
    private final FieldColumn[] fields;
    private final @Nullable TimeColumn times;

    Decoder(Layout layout, String file, InputOptions options, Binding binding, Facts facts, int mostRecords) {
        this.layout = layout;
        this.facts = facts;
        List<String> columns = binding.columns();
        values = Extractor.of(layout, columns, file);
        fields = new FieldColumn[binding.entries.size()];
        block = new RecordBlock(columns.size(), Math.min(mostRecords, 1 + MOST_VALUES / (1 + fields.length)));
        Columns header = layout.columns();
        byte mark = options.decimalMark != 0 || header.isComplete() ? options.decimalMark : (byte) '.';
        String timeName = binding.timeColumn == null
                ? null
                : header.resolve(binding.timeColumn).orElse(binding.timeColumn);
        for (int i = 0; i < fields.length; i++) {
            Binding.Entry entry = binding.entries.get(i);
            String name = header.resolve(entry.column()).orElse(entry.column());
            FieldColumn.Origin origin = new FieldColumn.Origin(block, values, columns.indexOf(entry.column()), name);
            Habits habits = facts.of(name);
            fields[i] = switch (entry.kind()) {
                case TEXT -> new TextColumn(entry.field(), origin);
                case DECIMAL, INTEGER, DOUBLE, JSON_NUMBER -> new NumberColumn(entry, origin, habits, mark);
                case BOOLEAN, JSON_BOOLEAN ->
                    new BooleanColumn(entry.field(), origin, entry.kind() == Binding.Kind.JSON_BOOLEAN);
                case TIME, TIMESTAMP -> {
                    boolean otherEpoch =
                            options.timeFormat.unitNanos() != 0 && timeName != null && !timeName.equals(name);
                    TimeFormat format = otherEpoch ? TimeFormat.DETECTED : options.timeFormat;
                    TimeReader reader = new TimeReader(name, habits, format, options.zone);
                    yield new TimeColumn(entry.field(), origin, reader, entry.kind() == Binding.Kind.TIME);
                }
            };
        }
        times = timeName == null ? null : (TimeColumn) fields[0];
    }

    /** Starts a block of records that lie in this buffer. It must not change until they are converted. */
    void clear(byte[] buffer) {
        block.clear(buffer);
        for (FieldColumn field : fields) {
            field.clear();
        }
    }

    /** Adds the record that the reader has just found. */
    void add(RecordReader reader) {
        Framer record = reader.framer();
        transcoded = null;
        if (reader.overlong != null) {
            block.addMalformed(Limits.TOO_LONG);
        } else if (record.surelyAscii) {
            addExtracted(values.extract(reader.buffer(), record));
        } else {
            add(reader.buffer(), record.start, record.end);
        }
    }

    /** Adds a record in any encoding. It may throw a {@link Facts.Frozen}, and then adds nothing. */
    void add(byte[] bytes, int from, int to) {
        transcoded = null;
        int wide = Text.countWide(bytes, from, to);
        if (wide > 0 && !facts.utf8) {
            facts.beginChange();
            facts.utf8 = true;
        }
        if (wide >= 0) {
            addExtracted(values.extractAlone(bytes, from, to));
        } else if (facts.utf8) {
            block.addMalformed("the record is not UTF-8, as those before it were");
        } else {
            byte[] utf8 = Text.decode(bytes, from, to).getBytes(StandardCharsets.UTF_8);
            boolean fits = utf8.length <= Limits.RECORD_BYTES;
            addExtracted(fits ? values.extractAlone(utf8, 0, utf8.length) : "the record is too long as UTF-8");
            transcoded = fits ? utf8 : null;
        }
    }

    /** Converts the first record. If this throws an {@link Ambiguity}, settle that and start the block again. */
    void convertFirst() {
        for (FieldColumn field : fields) {
            field.convert(0, 1);
        }
    }

    /**
     * Converts the other records while the facts are frozen. The block is cut short before any record that has something
     * to teach or to ask, so that it can be the first of the next block.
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
        return times == null || time(0) == Long.MIN_VALUE ? null : times.reader.doubt(time(0));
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
        } else {
            block.addMalformed(fault);
        }
    }
}
