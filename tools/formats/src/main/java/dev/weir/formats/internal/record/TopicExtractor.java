package dev.weir.formats.internal.record;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds a message's topic to the columns of each of its records. */
public final class TopicExtractor extends Extractor {
    public static final String COLUMN = "topic";

    private final Extractor own;
    private final int topicColumn;
    private byte[] topic = {};

    /** @param ofOwnColumns makes the extractor of the other columns */
    public TopicExtractor(List<String> columns, String topic, Function<List<String>, Extractor> ofOwnColumns) {
        super(columns);
        topicColumn = columns.indexOf(COLUMN);
        own = ofOwnColumns.apply(
                columns.stream().filter(name -> !name.equals(COLUMN)).toList());
        setTopic(topic);
    }

    public void setTopic(String name) {
        topic = name.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public @Nullable String extractAlone(byte[] record, int from, int to) {
        String fault = own.extractAlone(record, from, to);
        int used = 0;
        for (int column = 0, index = 0; fault == null && column < types.length; column++) {
            if (column == topicColumn) {
                used = copy(column, STRING, topic, 0, topic.length, used);
            } else if (own.types[index++] < STRING) {
                types[column] = own.types[index - 1];
            } else {
                used = copy(column, own.types[index - 1], own.bytes, own.starts[index - 1], own.ends[index - 1], used);
            }
        }
        return fault;
    }

    private int copy(int column, byte type, byte[] value, int from, int to, int at) {
        int end = at + to - from;
        reserve(end);
        System.arraycopy(value, from, bytes, at, to - from);
        set(column, type, at, end);
        return end;
    }
}
