package dev.weir.http;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.weir.formats.read.MessageParser;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Prometheus remote write 1.0. Prometheus publishes no Java classes for its four small messages, so their fields are
 * read by number.
 */
final class RemoteWrite implements Protocol {
    private static final int REQUEST_SERIES = 1;
    private static final int SERIES_LABELS = 1;
    private static final int SERIES_SAMPLES = 2;
    private static final int SERIES_HISTOGRAMS = 4;
    private static final int LABEL_NAME = 1;
    private static final int LABEL_VALUE = 2;
    private static final int SAMPLE_VALUE = 1;
    private static final int SAMPLE_MILLIS = 2;

    /** The NaN that says that a series has ended. It is no sample. */
    private static final long STALE_MARKER = 0x7ff0000000000002L;

    /** Refuses remote write 2.0 with a 415, which tells its sender to fall back to 1.0. */
    @Override
    public void check(Request request) {
        String type = request.header("Content-Type");
        if (type.contains("proto=") && !type.contains("proto=prometheus.WriteRequest")) {
            throw Refusal.unsupported("this takes remote write 1.0, whose message is prometheus.WriteRequest");
        }
    }

    @Override
    public String usualEncoding() {
        return "snappy";
    }

    @Override
    public Decoded decode(Request request, byte[] body, MessageParser parser) {
        try {
            Records records = new Records();
            for (ByteString series : parts(UnknownFieldSet.parseFrom(body), REQUEST_SERIES)) {
                add(UnknownFieldSet.parseFrom(series), records);
            }
            return records.parseWith(parser);
        } catch (IOException e) {
            throw Refusal.badRequest("the body is no WriteRequest: " + e.getMessage());
        }
    }

    private static void add(UnknownFieldSet series, Records records) throws IOException {
        SortedMap<String, Object> labels = new TreeMap<>();
        for (ByteString bytes : parts(series, SERIES_LABELS)) {
            UnknownFieldSet label = UnknownFieldSet.parseFrom(bytes);
            labels.put(text(label, LABEL_NAME), text(label, LABEL_VALUE));
        }
        String name = Objects.toString(labels.remove("__name__"), "");
        for (ByteString bytes : parts(series, SERIES_SAMPLES)) {
            UnknownFieldSet sample = UnknownFieldSet.parseFrom(bytes);
            long bits = last(sample.getField(SAMPLE_VALUE).getFixed64List(), 0L);
            long millis = last(sample.getField(SAMPLE_MILLIS).getVarintList(), 0L);
            if (bits != STALE_MARKER) {
                records.addPoint(name, TimeUnit.MILLISECONDS.toNanos(millis), Double.longBitsToDouble(bits), labels);
            }
        }
        for (int left = parts(series, SERIES_HISTOGRAMS).size(); left > 0; left--) {
            records.noteInvalid("native histograms are not read; send classic ones");
            records.addPoint(name, null, null, labels);
        }
    }

    private static List<ByteString> parts(UnknownFieldSet message, int field) {
        return message.getField(field).getLengthDelimitedList();
    }

    private static String text(UnknownFieldSet message, int field) {
        return last(parts(message, field), ByteString.EMPTY).toStringUtf8();
    }

    /** In protobuf a field's last value wins, and a field that has its default value is not sent. */
    private static <T> T last(List<T> values, T absent) {
        return values.isEmpty() ? absent : values.get(values.size() - 1);
    }

    /** The specification asks for a 400 even though the other samples were kept. */
    @Override
    public Answer accepted(Request request, int rejected, String why) {
        return rejected == 0
                ? Answer.NO_CONTENT
                : Answer.text(
                        HttpResponseStatus.BAD_REQUEST,
                        rejected + " samples were rejected, and the others kept: " + why);
    }
}
