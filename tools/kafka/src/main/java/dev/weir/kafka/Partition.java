package dev.weir.kafka;

import dev.weir.Event;
import dev.weir.Source;
import dev.weir.WeirException;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.RecordParser;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * One partition, its source, and the records that are fetched but not yet written. The offset to resume at is the
 * source's position or, where it has none, the end of its context: {@code &kafka=TOPIC_ID:OFFSET}. Within a value of several lines, the
 * position's line or a last {@code :LINES} says how many of them are written.
 */
final class Partition {
    /** Partitions take turns by blocks of offsets, so the order of events does not depend on what a fetch brought. */
    static final Comparator<Partition> TURN = Comparator.comparing((Partition partition) -> !partition.isWithinBlock())
            .thenComparingLong(partition -> partition.isWithinBlock() ? 0 : partition.greatestTime)
            .thenComparingLong(partition -> partition.next)
            .thenComparingInt(partition -> partition.id.partition());

    private static final int BLOCK = 256;
    private static final String MARK = "&kafka=";

    final TopicPartition id;

    private final Source source;
    private final String topicId;
    private final InputOptions options;
    private final RecordParser parser;
    private final Queue<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
    private final boolean resumed;
    private String parserContext;
    private long greatestTime;
    // Offsets: the one that the journal would resume at, the first not written, the first not fetched, and the end.
    private long journaled;
    private long next;
    private long fetchedUpTo;
    private long end;

    /** How many lines of the value at {@link #next} are written. */
    private long linesWritten;

    Partition(TopicPartition id, Source source, Survey survey, InputOptions options, Binding binding) {
        this.id = id;
        this.source = source;
        this.options = options;
        topicId = survey.topicId;
        end = survey.end(id.partition());
        greatestTime = source.greatestTime().orElse(Long.MIN_VALUE);
        String context = source.context();
        int mark = context.lastIndexOf(MARK);
        parserContext = mark < 0 ? "" : context.substring(0, mark);
        resumed = !parserContext.isEmpty();
        parser = RecordParser.create(options, binding, parserContext);
        if (mark >= 0) {
            resume(context.substring(mark + MARK.length()).split(":", -1), survey);
        } else {
            next = survey.first(id.partition());
            journalContext();
        }
        fetchedUpTo = source.hasEnded() ? Long.MAX_VALUE : next;
    }

    static WeirException madeAnew(String name) {
        return new WeirException(name + ": the topic was deleted and made anew, so the offsets that were read mean"
                + " nothing in it. Start again with a new state directory");
    }

    private void resume(String[] idAndOffset, Survey survey) {
        if (!idAndOffset[0].equals(topicId)) {
            throw madeAnew(source.name());
        }
        next = source.position().map(Source.Position::offset).orElse(Long.parseLong(idAndOffset[1]));
        linesWritten = source.position()
                .map(Source.Position::line)
                .orElse(idAndOffset.length > 2 ? Long.parseLong(idAndOffset[2]) : 0);
        journaled = next;
        if (next < survey.first(id.partition()) || next > end) {
            throw survey.lost(source.name(), id.partition(), next);
        }
    }

    long next() {
        return next;
    }

    void extendTo(long newEnd) {
        end = newEnd;
    }

    boolean hasRecords() {
        return !fetched.isEmpty();
    }

    /** Whether it has nothing to write, though the broker is known to have more. */
    boolean awaitsFetch() {
        return fetched.isEmpty() && fetchedUpTo < end;
    }

    /** Takes what a fetch brought, and where the consumer then stood. Offsets from {@code limit} on are left. */
    void receive(List<ConsumerRecord<byte[], byte[]>> records, long position, long limit) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.offset() < limit && length(record) > 0) {
                fetched.add(record);
            }
        }
        fetchedUpTo = Math.max(fetchedUpTo, Math.min(position, limit));
    }

    /** Writes and commits the fetched records of one block. */
    void writeBlock() {
        long block = fetched.element().offset() / BLOCK;
        try {
            while (hasRecords() && fetched.element().offset() / BLOCK == block) {
                write(fetched.element());
                fetched.remove();
            }
        } finally {
            source.commit();
        }
        greatestTime = source.greatestTime().orElse(Long.MIN_VALUE);
    }

    /** Journals that the last offsets held no events, such as a transaction's marker. Their deletion is no loss. */
    void passOverGap() {
        if (!source.hasEnded() && fetched.isEmpty() && fetchedUpTo >= end && fetchedUpTo > journaled) {
            moveTo(fetchedUpTo);
            journalContext();
        }
    }

    /** Whether this run has read all that the source ever had, and none of it had this field. */
    boolean lacks(String field) {
        return !resumed && parser.missingFields().contains(field);
    }

    /** Nothing is known to be missing until a record has been read. */
    List<String> missingFields() {
        return parserContext.isEmpty() ? List.of() : parser.missingFields();
    }

    void endSource() {
        source.end();
    }

    /** The length of a record's value without its line end. A tombstone or a blank value has none, and is no event. */
    static int length(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        int length = value == null ? 0 : value.length;
        while (length > 0 && (value[length - 1] == '\n' || value[length - 1] == '\r')) {
            length--;
        }
        return length;
    }

    private boolean isWithinBlock() {
        return next % BLOCK != 0 && fetched.element().offset() / BLOCK == next / BLOCK;
    }

    private void write(ConsumerRecord<byte[], byte[]> record) {
        moveTo(record.offset());
        List<ByteBuffer> lines = RecordParser.split(options, record.value(), length(record));
        for (ByteBuffer line : lines.subList((int) Math.min(linesWritten, lines.size()), lines.size())) {
            Event event = parse(record.value(), line);
            if (++linesWritten == lines.size()) {
                moveTo(record.offset() + 1);
            }
            journaled = next;
            event.raw(record.value(), line.position(), Math.min(line.remaining(), Event.MAX_BYTES / 2), record.offset())
                    .position(next, linesWritten, 0)
                    .add();
        }
    }

    private Event parse(byte[] value, ByteBuffer line) {
        Event event = source.event();
        parser.parse(value, line.position(), line.remaining(), event);
        if (!parser.context().equals(parserContext)) {
            parserContext = parser.context();
            journalContext();
            event = source.event();
            parser.parse(value, line.position(), line.remaining(), event);
        }
        return event;
    }

    private void moveTo(long offset) {
        if (offset != next) {
            next = offset;
            linesWritten = 0;
        }
    }

    private void journalContext() {
        source.context(parserContext + MARK + topicId + ":" + next + (linesWritten == 0 ? "" : ":" + linesWritten));
        journaled = next;
    }
}
