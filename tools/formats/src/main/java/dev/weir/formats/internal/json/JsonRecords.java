package dev.weir.formats.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.formats.internal.bytes.ByteSource;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.text.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Splits each JSON message into one record for each element of an array in it, for {@code --records}. A record is a
 * copy of the message with one element in place of the array, and with that element's fields added at the top level, so
 * a replay can parse it alone. Records keep the number of the line on which their message began.
 */
public final class JsonRecords implements ByteSource {
    /** A part of the message's bytes. */
    private record Span(int from, int to) {}

    private static final int MOST_MESSAGE_BYTES = 1 << 30;

    private final ByteSource source;
    private final String path;
    private final List<String> elementNames;
    private final Consumer<String> onNotice;
    private final JsonFramer framer = new JsonFramer(false);
    private final ByteArrayOutputStream record = new ByteArrayOutputStream();
    private final Deque<Span> elements = new ArrayDeque<>();
    private ByteBuffer output = ByteBuffer.allocate(0);
    private byte[] input = new byte[64 << 10];
    private int at;
    private int limit;
    private boolean ended;
    private boolean noticed;
    private Span message = new Span(0, 0);
    private Span array = message;
    private int linesOwed;

    public JsonRecords(ByteSource source, String path, List<String> elementNames, Consumer<String> onNotice) {
        this.source = source;
        this.path = path;
        this.elementNames = elementNames;
        this.onNotice = onNotice;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = 0;
        while (count < length && (output.hasRemaining() || advance())) {
            int part = Math.min(length - count, output.remaining());
            output.get(into, offset + count, part);
            count += part;
        }
        if (count == 0 && ended && framer.expectsMore()) {
            throw new IOException("it is cut off: its JSON array is never closed");
        }
        return count == 0 && ended ? END : count;
    }

    /** Returns false if there is nothing more now. */
    private boolean advance() throws IOException {
        record.reset();
        if (!elements.isEmpty()) {
            writeRecord(elements.remove());
        } else if (!nextMessage()) {
            return false;
        }
        output = ByteBuffer.wrap(record.toByteArray());
        return true;
    }

    private boolean nextMessage() throws IOException {
        int next = at == limit ? Framer.INCOMPLETE : framer.frame(input, at, limit, ended);
        if (next == Framer.INCOMPLETE) {
            return fill();
        }
        at = next;
        record.writeBytes("\n".repeat(linesOwed + framer.linesBefore).getBytes(StandardCharsets.US_ASCII));
        linesOwed = framer.lines - framer.linesBefore;
        message = new Span(framer.start, framer.end);
        if (!framer.blank) {
            split();
        }
        return true;
    }

    private boolean fill() throws IOException {
        System.arraycopy(input, at, input, 0, limit - at);
        limit -= at;
        at = 0;
        if (limit == MOST_MESSAGE_BYTES) {
            throw new IOException("a message is longer than 1 GiB");
        }
        input = limit == input.length ? Arrays.copyOf(input, 2 * limit) : input;
        int before = limit;
        boolean hadEnded = ended;
        for (int count = 1; count > 0 && limit < input.length && !ended; limit += Math.max(count, 0)) {
            count = source.read(input, limit, input.length - limit);
            ended = count == END;
        }
        at = limit >= 3 && input[0] == (byte) 0xEF && input[1] == (byte) 0xBB ? 3 : 0;
        return limit > before || ended != hadEnded;
    }

    private void split() throws IOException {
        try (JsonParser parser = Jackson.parser(input, message.from, message.to)) {
            boolean found = parser.nextToken() == JsonToken.START_OBJECT && search(parser, path);
            if (!found && !noticed) {
                noticed = true;
                onNotice.accept("a message has nothing at " + path + ", so it gives no record");
            }
        } catch (JsonProcessingException broken) {
            // Pass the broken message on unchanged, so that it is rejected with its text and its line.
            elements.clear();
            record.write(input, message.from, message.to - message.from);
            linesOwed = 0;
        }
    }

    /** Reads an object to its end. */
    private boolean search(JsonParser parser, String rest) throws IOException {
        boolean found = false;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (!found && name.equals(rest) && token.isStructStart()) {
                found = true;
                int from = start(parser);
                if (token == JsonToken.START_OBJECT) {
                    elements.add(span(parser));
                }
                while (token == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(span(parser));
                }
                array = new Span(from, end(parser));
            } else if (!found && token == JsonToken.START_OBJECT && rest.startsWith(name + ".")) {
                found = search(parser, rest.substring(name.length() + 1));
            } else {
                parser.skipChildren();
            }
        }
        return found;
    }

    private int start(JsonParser parser) {
        return message.from + (int) parser.currentTokenLocation().getByteOffset();
    }

    private int end(JsonParser parser) {
        return message.from + (int) parser.currentLocation().getByteOffset();
    }

    private Span span(JsonParser parser) throws IOException {
        int from = start(parser);
        parser.skipChildren().finishToken();
        return new Span(from, end(parser));
    }

    private void writeRecord(Span element) throws IOException {
        copy(message.from, array.from);

        if (input[element.from] == '[') {
            byte[] fields = named(element);
            record.write('{');
            record.writeBytes(fields);
            record.write('}');
            copy(array.to, message.to - 1);
            if (fields.length > 0) {
                record.write(',');
                record.writeBytes(fields);
            }
        } else {
            copy(element.from, element.to);
            copy(array.to, message.to - 1);
            if (input[element.from] == '{' && Text.skipSpaces(input, element.from + 1, element.to) < element.to - 1) {
                record.write(',');
                copy(element.from + 1, element.to - 1);
            }
        }
        record.write('}');
    }

    /** The elements of an array, as the fields of an object. */
    private byte[] named(Span values) throws IOException {
        StringJoiner fields = new StringJoiner(",");
        try (JsonParser parser = Jackson.parser(input, values.from, values.to)) {
            parser.nextToken();
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                Span value = span(parser);
                String name = new String(JsonStringEncoder.getInstance()
                        .quoteAsString(JsonExtractor.nameOfElement(index, elementNames)));
                fields.add('"' + name + "\":"
                        + Text.decode(
                                        input,
                                        value.from + values.from - message.from,
                                        value.to + values.from - message.from)
                                .replaceAll("[\r\n]", " "));
            }
        }
        return fields.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void copy(int from, int to) {
        for (int i = from; i < to; i++) {
            record.write(input[i] == '\n' || input[i] == '\r' ? ' ' : input[i]);
        }
    }

    @Override
    public boolean isPipe() {
        return source.isPipe();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
