package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.ReadBuffer;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Text;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Learns an input's layout and columns from its first bytes, without taking a record. */
final class InputPreview {
    private static final int RECORDS_FOR_NAMES = 1000;

    private InputPreview() {}

    /** Null while too little has come, and for an input that is empty. */
    static LayoutDetector.@Nullable Found layout(String name, InputOptions options, ReadBuffer in, boolean mayWait) {
        boolean full = in.limit == ReadBuffer.MOST_BYTES;
        LayoutDetector.Found found =
                new LayoutDetector(name, options, in.bytes, in.limit, in.isComplete).detect(mayWait && !full);
        if (found == null && full) {
            // A first record that fills the buffer still shows its format, but a header has to be whole.
            found = new LayoutDetector(name, options, in.bytes, in.limit, true).detect(false);
        }
        if (full && (found == null || found.offset() == in.limit)) {
            throw new InputException(name + ", line 1: " + Limits.TOO_LONG
                    + ". Check that the file has line ends, and give its --input-format.");
        }
        if (found == null
                && in.isComplete
                && !Text.decode(in.bytes, 0, in.limit)
                        .replaceAll("sep=.|[\\s,;|\\uFEFF]|\"\"", "")
                        .isBlank()) {
            throw new InputException(name + " has no header that can be read. Check its quotes, or give --columns.");
        }
        return found;
    }

    /** The header, or the names in the records at hand. Null while there are none. */
    @Nullable
    static Columns columns(RecordReader reader, ReadBuffer in) {
        Layout known = reader.layout();
        if (known == null || known.columns().isComplete()) {
            return known == null ? null : known.columns(reader.name);
        }
        Set<String> names = new LinkedHashSet<>();
        int records = 0;
        do {
            RecordReader ahead = reader.buffered();
            while (records < RECORDS_FOR_NAMES && names.size() <= Limits.COLUMNS && ahead.next()) {
                if (ahead.overlong != null) {
                    continue;
                }
                records++;
                String text = Text.decode(ahead.buffer(), ahead.framer().start, ahead.framer().end);
                byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
                names.addAll(known.namesIn(utf8, 0, utf8.length));
            }
        } while (records == 0 && reader.fill());
        return records == 0 && !in.isComplete && in.limit < ReadBuffer.MOST_BYTES
                ? null
                : new Columns(reader.name, known.format(), List.copyOf(names));
    }
}
