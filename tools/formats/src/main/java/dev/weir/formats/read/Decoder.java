package dev.weir.formats.read;

import dev.weir.Event;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the records of one layout into events. A method may throw an {@link Ambiguity}, and be called again. */
final class Decoder {
    final Layout layout;
    final Extractor values;

    /** The last record's time, or the least long. */
    long time;

    /** The last record as UTF-8, if it was not that already. */
    byte @Nullable [] transcoded;

    private final Facts facts;
    private final @Nullable FieldWriter timeWriter;
    private final FieldWriter[] fieldWriters;

    Decoder(Layout layout, String file, InputOptions options, Binding binding, Facts facts) {
        this.layout = layout;
        this.facts = facts;
        List<String> columns = binding.columns();
        values = Extractor.of(layout, columns, file);
        Columns header = layout.columns();
        byte mark = options.decimalMark != 0 || header.isComplete() ? options.decimalMark : (byte) '.';
        List<FieldWriter> writers = new ArrayList<>();
        for (Binding.Entry entry : binding.entries) {
            String column = header.resolve(entry.column()).orElse(entry.column());
            Habits habits = facts.of(column);
            boolean otherEpoch = options.timeFormat.unitNanos() != 0
                    && binding.timeColumn != null
                    && !header.resolve(binding.timeColumn)
                            .orElse(binding.timeColumn)
                            .equals(column);
            TimeFormat format = otherEpoch ? TimeFormat.DETECTED : options.timeFormat;
            TimeReader times = new TimeReader(column, habits, format, options.zone);
            writers.add(new FieldWriter(entry, columns.indexOf(entry.column()), column, habits, mark, times));
        }
        timeWriter = binding.timeColumn == null ? null : writers.remove(0);
        fieldWriters = writers.toArray(FieldWriter[]::new);
    }

    /** Decodes the record that the framer has just found. */
    void decodeFramed(byte[] bytes, Framer record, Event event) {
        if (record.surelyAscii) {
            transcoded = null;
            write(values.extract(bytes, record), event);
        } else {
            decode(bytes, record.start, record.end, event);
        }
    }

    void decode(byte[] bytes, int from, int to, Event event) {
        transcoded = null;
        int wide = Text.countWide(bytes, from, to);
        if (wide > 0 && !facts.utf8) {
            facts.utf8 = true;
            facts.changed = true;
        }
        if (wide >= 0) {
            write(values.extractAlone(bytes, from, to), event);
        } else if (facts.utf8) {
            write("the record is not UTF-8, as those before it were", event);
        } else {
            byte[] utf8 = Text.decode(bytes, from, to).getBytes(StandardCharsets.UTF_8);
            boolean fits = utf8.length <= Limits.RECORD_BYTES;
            write(fits ? values.extractAlone(utf8, 0, utf8.length) : "the record is too long as UTF-8", event);
            transcoded = fits ? utf8 : null;
        }
    }

    /** Makes the event malformed without looking at its record. */
    void refuse(String fault, Event event) {
        write(fault, event);
    }

    /** Advice on the last record's time, if it may not be what its writer meant. */
    @Nullable
    String doubt() {
        return timeWriter == null || time == Long.MIN_VALUE ? null : timeWriter.times.doubt(time);
    }

    private void write(@Nullable String fault, Event event) {
        time = Long.MIN_VALUE;
        if (fault != null) {
            event.malformed(fault);
            return;
        }
        if (timeWriter != null) {
            time = timeWriter.writeTime(values, event);
        }
        for (FieldWriter writer : fieldWriters) {
            writer.write(values, event);
        }
    }
}
