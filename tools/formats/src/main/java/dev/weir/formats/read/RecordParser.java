package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.Reparser;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.LineFramer;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.value.Ambiguity;
import dev.weir.formats.internal.value.Facts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses records that come one by one, such as the messages of a broker. For one thread, and one source. */
public final class RecordParser {
    private final InputOptions options;
    private final Binding binding;
    private final Facts facts = new Facts();
    private @Nullable Decoder decoder;
    private String file = "";
    private String context = "";
    private String restored = "";

    /** Journaled records may be older than a column. */
    private boolean mayLackColumns;

    private RecordParser(InputOptions options, Binding binding) {
        this.options = options;
        this.binding = binding;
    }

    /**
     * A parser that goes on from a {@link #context}, or starts afresh if that is empty. Unless the options give the
     * format, the first record decides it. CSV needs {@link InputOptions.Builder#columns}.
     */
    public static RecordParser create(InputOptions options, Binding binding, String context) {
        RecordParser parser = new RecordParser(options, binding);
        parser.facts.onNotice = options.onWarning;
        parser.restore(context);
        return parser;
    }

    /**
     * Makes a {@link Reparser} for a replay. It reads the raw records that were journaled by {@link Inputs}, or by a
     * parser whose {@link #context} was journaled too. A column that a record lacks is null. It keeps state for each
     * source, so it is for one thread at a time.
     */
    public static Reparser reparser(InputOptions options, Binding binding) {
        Map<String, RecordParser> parsers = new HashMap<>();
        return (source, context, utf8, offset, length, event) -> {
            RecordParser parser = parsers.get(source);
            if (parser == null) {
                parser = new RecordParser(options, binding);
                parser.mayLackColumns = true;
                parsers.put(source, parser);
            }
            if (!context.equals(parser.restored)) {
                parser.restore(context);
            }
            parser.parse(utf8, offset, length, event);
        };
    }

    /** The columns of one record, such as a topic's first. The name becomes {@link Columns#file}. */
    public static Columns columns(InputOptions options, String name, byte[] utf8, int offset, int length) {
        Layout layout = detect(options, utf8, offset, length);
        return layout.columns().isComplete()
                ? layout.columns(name)
                : new Columns(
                        name,
                        layout.format(),
                        layout.namesIn(utf8, offset, offset + length).stream()
                                .distinct()
                                .toList());
    }

    /**
     * The records of a message, as views of its array. Senders of line protocol batch lines; any other message is one
     * record.
     */
    public static List<ByteBuffer> split(InputOptions options, byte[] utf8, int length) {
        if ((!options.columns.isEmpty() && options.format != InputFormat.INFLUX)
                || detect(options, utf8, 0, length).format() != InputFormat.INFLUX) {
            return List.of(ByteBuffer.wrap(utf8, 0, length));
        }
        List<ByteBuffer> records = new ArrayList<>();
        Framer framer = new LineFramer(/* hasComments= */ true);
        for (int at = 0; at < length; ) {
            at = framer.frame(utf8, at, length, true);
            if (!framer.blank) {
                records.add(ByteBuffer.wrap(utf8, framer.start, framer.end - framer.start));
            }
        }
        return records;
    }

    /**
     * Sets the event's time and fields, or marks it as bad or malformed. The caller sets its raw text and adds it.
     *
     * @throws InputException if the record is ambiguous, or its CSV lacks a bound column
     */
    public void parse(byte[] utf8, int offset, int length, Event event) {
        if (length > Limits.RECORD_BYTES) {
            event.malformed(Limits.TOO_LONG);
            return;
        }
        if (decoder == null) {
            Layout layout = detect(options, utf8, offset, length);
            // A stray first message must not decide how all the others are read.
            if (options.format == null
                    && layout.format() != InputFormat.CSV
                    && layout.namesIn(utf8, offset, offset + length).isEmpty()) {
                event.malformed(
                        "the record is neither a JSON object with fields nor line protocol; CSV needs --columns");
                return;
            }
            decoder = new Decoder(layout, place(), options, binding, facts, 1);
            facts.changed = true;
        }
        decode(decoder, utf8, offset, length, event);
        if (facts.changed) {
            facts.changed = false;
            context = new Context(file, decoder.layout, facts).toString();
        }
    }

    /**
     * What has been detected so far, such as an epoch's unit: the same string until a record changes it. Journal it
     * then, with {@link dev.weir.Source#context(String)}, and parse that record again into a new event.
     */
    public String context() {
        return context;
    }

    /** The bound fields that no record has had since this parser was made. */
    public List<String> missingFields() {
        Decoder current = decoder;
        return binding.columns().stream()
                .filter(column -> current == null || !current.values.seen[current.values.columns.indexOf(column)])
                .toList();
    }

    private void decode(Decoder current, byte[] utf8, int offset, int length, Event event) {
        while (true) {
            try {
                current.clear(utf8);
                current.add(utf8, offset, offset + length);
                current.convertFirst();
                current.writeTo(0, event);
                return;
            } catch (Ambiguity ambiguity) {
                if (facts.isForgetful) {
                    event.malformed(AmbiguityResolver.describe(ambiguity, current));
                    return;
                }
                AmbiguityResolver.settle(ambiguity, current, resolver -> {}, place());
            }
        }
    }

    private void restore(String saved) {
        restored = saved;
        context = saved;
        Context.parse(saved).ifPresent(parsed -> {
            if (!parsed.file().equals(file)) {
                facts.startFile();
            }
            file = parsed.file();
            facts.restore(parsed.entries);
            facts.changed = false;
            decoder = new Decoder(
                    parsed.layout(),
                    place(),
                    options,
                    mayLackColumns ? binding.within(parsed.layout().columns()) : binding,
                    facts,
                    1);
        });
    }

    private String place() {
        return file.isEmpty() ? "The input" : file;
    }

    private static Layout detect(InputOptions options, byte[] utf8, int offset, int length) {
        if (options.records != null) {
            throw new InputException("--records is for files and pipes, and a message is one record.");
        }
        if (options.format != null && options.format != InputFormat.CSV) {
            return Layout.of(options.format, options.columns);
        }
        if (options.columns.isEmpty()) {
            if (options.format != null || options.delimiter != 0) {
                throw new InputException(
                        "CSV that comes record by record has no header. Name its columns with --columns.");
            }
            int first = Text.skipSpaces(utf8, offset, offset + length);
            return Layout.of(
                    first < offset + length && (utf8[first] == '{' || utf8[first] == '[')
                            ? InputFormat.JSONL
                            : InputFormat.INFLUX,
                    List.of());
        }
        byte[] record = Arrays.copyOfRange(utf8, offset, offset + length);
        LayoutDetector.Found found = new LayoutDetector("The input", options, record, length, true).detect(false);
        return found != null
                ? found.layout()
                : Layout.csv(options.delimiter != 0 ? options.delimiter : (byte) ',', options.columns);
    }
}
