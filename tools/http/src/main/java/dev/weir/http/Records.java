package dev.weir.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.weir.formats.read.MessageParser;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Collects the records of a binary protocol as JSON Lines, which is how the journal, a reject and a replay then see
 * them.
 */
final class Records {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .rootValueSeparator("\n")
            .build();

    /** Limits the JSON of one request. Each record repeats the shared labels, so a small request can expand hugely. */
    private static final int MOST_BYTES =
            (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);

    private static final double GREATEST_EXACT_INTEGER = 1L << 53;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final JsonGenerator out;
    private int invalid;
    private String firstFlaw = "";

    Records() throws IOException {
        out = JSON.createGenerator(bytes);
    }

    /** A metric's point. Its time is null if it is {@linkplain #noteInvalid invalid}. */
    void addPoint(String name, @Nullable Long timeNanos, @Nullable Number value, SortedMap<String, Object> labels)
            throws IOException {
        Map<String, @Nullable Object> own = new LinkedHashMap<>();
        own.put("name", name);
        own.put("time", timeNanos);
        own.put("value", value);
        own.put("series", series(name, labels));
        add(own, labels);
    }

    /** A label that has the name of one of the record's own columns gets the prefix {@code label_}. */
    void add(Map<String, @Nullable Object> own, SortedMap<String, Object> labels) throws IOException {
        out.writeStartObject();
        for (Map.Entry<String, @Nullable Object> column : own.entrySet()) {
            if (column.getValue() != null) {
                out.writeFieldName(column.getKey());
                write(column.getValue());
            }
        }
        for (Map.Entry<String, Object> label : labels.entrySet()) {
            out.writeFieldName(own.containsKey(label.getKey()) ? "label_" + label.getKey() : label.getKey());
            write(label.getValue());
        }
        out.writeEndObject();
        if (bytes.size() > MOST_BYTES) {
            throw new Refusal(
                    HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                    "with their labels, the records take over " + (MOST_BYTES >> 20) + " MB; send fewer at a time");
        }
    }

    void noteInvalid(String flaw) {
        if (invalid++ == 0) {
            firstFlaw = flaw;
        }
    }

    Protocol.Decoded parseWith(MessageParser parser) throws IOException {
        out.close();
        return new Protocol.Decoded(parser.points(bytes.toByteArray()), invalid, firstFlaw);
    }

    /** A number as Prometheus prints it in a label. */
    static String spell(double number) {
        return Double.isFinite(number)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.isNaN(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf";
    }

    private static String series(String name, SortedMap<String, Object> labels) {
        StringJoiner text = new StringJoiner(",", escape(name) + "{", "}").setEmptyValue(escape(name));
        labels.forEach((key, value) -> text.add(escape(key) + "=\"" + escape(value.toString()) + '"'));
        return text.toString();
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"");
    }

    private void write(Object value) throws IOException {
        if (value instanceof Double number) {
            writeDouble(number);
        } else if (value instanceof Map<?, ?> members) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                out.writeFieldName(member.getKey().toString());
                write(member.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof List<?> elements) {
            out.writeStartArray();
            for (Object element : elements) {
                write(element);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }

    /** JSON has no infinity, so it is written as text, which a query that needs a number rejects. NaN becomes null. */
    private void writeDouble(double number) throws IOException {
        if (Double.isNaN(number)) {
            out.writeNull();
        } else if (Double.isInfinite(number)) {
            out.writeString(spell(number));
        } else if (number == Math.rint(number) && Math.abs(number) <= GREATEST_EXACT_INTEGER) {
            out.writeNumber((long) number);
        } else {
            out.writeNumber(number);
        }
    }
}
