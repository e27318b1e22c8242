package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.formats.internal.influx.LineTime;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.record.TopicExtractor;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.PackedTexts;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.value.Ambiguity;
import dev.weir.formats.internal.value.Facts;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Parses messages that hold any number of records, such as the bodies of requests. Senders differ, so no record bears
 * on how another is read, and one that is ambiguous is malformed. For one thread. A message of more than
 * {@link #MAX_RECORDS} is an {@link InputException}.
 */
public final class MessageParser {
    public static final int MAX_RECORDS = 500_000;

    private static final int BLOCK = 256;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final InputOptions options;
    private final Binding binding;
    private final EventBatch events;
    private final Facts facts = new Facts();
    private final Map<Layout, Decoder> decoders = new HashMap<>();
    private final LineTime lineTime = new LineTime();

    // These describe the records of the current block.
    private final PackedTexts raw = new PackedTexts(BLOCK);
    private final long[] lines = new long[BLOCK];
    private final int[] nextStarts = new int[BLOCK];
    private final long[] nextLines = new long[BLOCK];
    private final boolean[] expectsMore = new boolean[BLOCK];

    private int malformed;
    private String firstFault = "";

    private MessageParser(InputOptions options, Binding binding) {
        if (binding.schema == null) {
            throw new IllegalArgumentException("messages need a binding that has the schema of their source");
        }
        this.options = options;
        this.binding = binding;
        events = EventBatch.of(binding.schema);
        facts.utf8 = true;
    }

    /**
     * Makes a parser. The binding must have its {@linkplain Binding.Builder#schema schema}. If the options name the
     * columns of CSV, a binding that needs any other is refused here.
     *
     * @param hasTopics whether the messages will go to {@link #published}, and so have the column {@code topic}
     */
    public static MessageParser create(InputOptions options, Binding binding, boolean hasTopics) {
        MessageParser parser = new MessageParser(options, binding);
        if (columns(options, hasTopics).isComplete()) {
            parser.decoder(declared(options, InputFormat.JSONL, hasTopics));
        }
        return parser;
    }

    /** What is known of the columns before any message has come. */
    public static Columns columns(InputOptions options, boolean hasTopics) {
        return declared(options, InputFormat.JSONL, hasTopics).columns();
    }

    /**
     * Parses line protocol, and adds the column {@code series}. A line that has no time gets the clock's.
     *
     * @param unitNanos the unit of the times; 0 for that of the options, or else nanoseconds
     */
    public Message lineProtocol(byte[] body, long unitNanos) {
        return parse(
                Layout.of(InputFormat.INFLUX, List.of()).in(new Layout.Envelope(false, true)), "", body, unitNanos);
    }

    /** Parses JSON Lines whose column {@code time} counts nanoseconds, whatever the options say. */
    public Message points(byte[] body) {
        return parse(Layout.of(InputFormat.JSONL, List.of()).in(new Layout.Envelope(false, true)), "", body, 0);
    }

    /** Parses records in the options' format, or else in JSON: lines, an array or indented objects. */
    public Message records(byte[] body) {
        return parse(declared(options, jsonFormat(body), false), "", body, 0);
    }

    /** Like {@link #records}, but adds the column {@code topic}, and takes a body that is not JSON as line protocol. */
    public Message published(String topic, byte[] body) {
        int first = Text.skipSpaces(body, startOfText(body), body.length);
        boolean isJson = first < body.length && (body[first] == '{' || body[first] == '[');
        return parse(declared(options, isJson ? jsonFormat(body) : InputFormat.INFLUX, true), topic, body, 0);
    }

    private static int startOfText(byte[] body) {
        int length = BYTE_ORDER_MARK.length;
        return Arrays.equals(body, 0, Math.min(length, body.length), BYTE_ORDER_MARK, 0, length) ? length : 0;
    }

    /** Lines are preferred, since a line that is cut short then spoils no other. */
    private static InputFormat jsonFormat(byte[] body) {
        int first = Text.skipSpaces(body, startOfText(body), body.length);
        boolean spansLines =
                first + 1 < body.length && (body[first] == '[' || body[first + 1] == '\n' || body[first + 1] == '\r');
        return spansLines ? InputFormat.JSON : InputFormat.JSONL;
    }

    private static Layout declared(InputOptions options, InputFormat likely, boolean hasTopic) {
        InputFormat format = options.format != null
                ? options.format
                : options.columns.isEmpty() && options.delimiter == 0 ? likely : InputFormat.CSV;
        if (options.records != null) {
            throw new InputException("--records is for files and pipes. A message can be an array of records.");
        }
        if (format == InputFormat.CSV && options.columns.isEmpty()) {
            throw new InputException("CSV that comes in messages has no header. Name its columns with --columns.");
        }
        Layout layout = format == InputFormat.CSV
                ? Layout.csv(options.delimiter != 0 ? options.delimiter : (byte) ',', options.columns)
                : Layout.of(format, options.columns);
        return layout.in(new Layout.Envelope(hasTopic, format == InputFormat.INFLUX));
    }

    private Decoder decoder(Layout layout) {
        return decoders.computeIfAbsent(layout, own -> new Decoder(own, "The input", options, binding, facts, BLOCK));
    }

    private Message parse(Layout layout, String topic, byte[] body, long unitNanos) {
        Decoder decoder = decoder(layout);
        if (decoder.values instanceof TopicExtractor values) {
            values.setTopic(topic);
        }
        lineTime.begin(
                unitNanos != 0 ? unitNanos : Math.max(1, options.timeFormat.unitNanos()),
                ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()));
        events.clear();
        malformed = 0;
        firstFault = "";
        Framer framer = layout.newFramer();
        long line = 1;
        for (int at = startOfText(body); addBlock(decoder, framer, body, at, line); ) {
            int last = convert(decoder) - 1;
            at = nextStarts[last];
            line = nextLines[last];
            framer.rewind(expectsMore[last]);
            if (events.size() > MAX_RECORDS) {
                throw new InputException(
                        "a message can hold at most " + MAX_RECORDS + " records; send fewer at a time");
            }
        }
        if (framer.expectsMore()) {
            noteFault(line, "the array is not closed");
            events.event().malformed("the array is not closed").add();
        }
        return new Message(new Context(topic, layout, facts).toString(), events, malformed, firstFault);
    }

    /** Returns false if there are no more records. */
    private boolean addBlock(Decoder decoder, Framer framer, byte[] body, int from, long firstLine) {
        decoder.clear(body);
        long line = firstLine;
        for (int at = from; at < body.length && decoder.block.count < decoder.block.capacity; ) {
            at = framer.frame(body, at, body.length, true);
            at += at < body.length && body[at] == '\n' && body[at - 1] == '\r' ? 1 : 0;
            if (!framer.blank) {
                int lane = decoder.block.count;
                lines[lane] = line + framer.linesBefore;
                nextLines[lane] = line + framer.lines;
                nextStarts[lane] = at;
                expectsMore[lane] = framer.expectsMore();
                add(decoder, body, framer);
            }
            line += framer.lines;
        }
        return decoder.block.count > 0;
    }

    private void add(Decoder decoder, byte[] body, Framer record) {
        int lane = decoder.block.count;
        if (record.end - record.start > Limits.RECORD_BYTES) {
            raw.setEmpty(lane);
            decoder.block.addMalformed(Limits.TOO_LONG);
        } else if (decoder.layout.format() == InputFormat.INFLUX && lineTime.rewrite(body, record.start, record.end)) {
            raw.set(lane, lineTime.bytes, 0, lineTime.length);
            decoder.add(lineTime.bytes, 0, lineTime.length);
        } else {
            raw.set(lane, body, record.start, record.end);
            decoder.add(body, record);
        }
    }

    /** Makes events of the block's first records, and returns how many. */
    private int convert(Decoder decoder) {
        RecordBlock block = decoder.block;
        try {
            decoder.convertFirst();
        } catch (Ambiguity ambiguity) {
            String fault = AmbiguityResolver.describe(ambiguity, decoder);
            noteFault(lines[0], fault);
            events.event()
                    .malformed(fault)
                    .raw(raw.bytes, 0, raw.length(0), lines[0])
                    .add();
            return 1;
        }
        decoder.convertRest();
        for (int lane = 0; lane < block.count; ) {
            int soundEnd = block.findFlaw(lane, block.count);
            if (soundEnd > lane) {
                EventBatch.Columns columns = events.columns(lane, soundEnd);
                decoder.writeTo(columns);
                columns.raw(raw.bytes, raw.offsets, lines).add();
                lane = soundEnd;
            } else {
                addFlawed(decoder, lane++);
            }
        }
        return block.count;
    }

    private void addFlawed(Decoder decoder, int lane) {
        String fault = decoder.block.fault(lane);
        if (fault != null) {
            noteFault(lines[lane], fault);
        }
        Event event = events.event();
        decoder.writeTo(lane, event);
        event.raw(raw.bytes, raw.offsets[lane], raw.length(lane), lines[lane]).add();
    }

    private void noteFault(long line, String fault) {
        if (malformed++ == 0) {
            firstFault = "line " + line + ": " + fault;
        }
    }
}
