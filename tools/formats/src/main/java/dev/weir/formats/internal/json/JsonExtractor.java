package dev.weir.formats.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks values out of a JSON object or array by their paths. Jackson takes the records that {@link PlainJson} does not.
 */
public final class JsonExtractor extends Extractor {

    private final JsonPath root;
    private final PlainJson plain;
    private final List<String> elementNames;
    private byte[] copied = new byte[256];
    private int used;

    private JsonExtractor(List<String> columns, List<String> elementNames) {
        super(columns);
        this.elementNames = elementNames;
        root = JsonPath.of(columns);
        plain = new PlainJson(root, this);
    }

    /** {@code elementNames} names the first elements of a record that is an array. */
    public static Extractor create(List<String> columns, List<String> elementNames) {
        return new JsonExtractor(columns, elementNames);
    }

    static String nameOfElement(int index, List<String> names) {
        return index < names.size() ? names.get(index) : "column" + (index + 1);
    }

    /**
     * Adds the line that begins here to a block if it has the shape of the last record, and returns where it ends; or
     * else -1.
     */
    public int addLine(byte[] buffer, int from, int limit, RecordBlock block) {
        int end = plain.addLine(buffer, from, limit, block);
        return end == PlainJson.NOT_PLAIN ? -1 : end;
    }

    /** The record's own keys; none if it is malformed. */
    public static List<String> names(byte[] record, int from, int to, List<String> elementNames) {
        List<String> names = new ArrayList<>();
        try (JsonParser parser = Jackson.parser(record, from, to)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    names.add(name);
                    parser.nextToken();
                    parser.skipChildren();
                }
            } else if (parser.currentToken() == JsonToken.START_ARRAY) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    names.add(nameOfElement(names.size(), elementNames));
                    parser.skipChildren();
                }
                return parser.nextToken() == null ? names : List.of();
            }
            return names;
        } catch (IOException malformed) {
            return List.of(); // it is rejected when its turn comes
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Storing the same array again would cost a barrier of the collector.
    @Nullable
    public String extractAlone(byte[] record, int from, int to) {
        Arrays.fill(types, NULL);
        if (plain.extract(record, from, to)) {
            if (bytes != record) {
                bytes = record;
            }
            return null;
        }
        bytes = copied;
        String fault = parse(record, from, to);
        copied = bytes;
        return fault;
    }

    private @Nullable String parse(byte[] record, int from, int to) {
        Arrays.fill(types, NULL);
        used = 0;
        try (JsonParser parser = Jackson.parser(record, from, to)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                readObject(parser, root, record, from);
            } else if (parser.currentToken() == JsonToken.START_ARRAY) {
                for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                    readValue(parser, root.children.get(nameOfElement(index, elementNames)), record, from);
                }
            } else {
                return "the record is not a JSON object or array";
            }
            return parser.nextToken() == null
                    ? null
                    : "more follows the JSON object; for that, use --input-format json";
        } catch (JsonEOFException e) {
            return "the JSON is cut off";
        } catch (StreamConstraintsException e) {
            return "the JSON is past a limit: " + e.getOriginalMessage().replaceAll(", from `.*`", "");
        } catch (JsonProcessingException e) {
            String why = e.getOriginalMessage().replaceAll("(?s)( \\(for |: enable | \\(not recognized).*", "");
            return "the JSON is broken: " + Text.printable(why, 200);
        } catch (IOException e) {
            return "the JSON is broken: " + e.getMessage();
        }
    }

    private void readObject(JsonParser parser, JsonPath step, byte[] record, int from) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            readValue(parser, step.children.get(name), record, from);
        }
    }

    private void readValue(JsonParser parser, @Nullable JsonPath step, byte[] record, int from) throws IOException {
        JsonToken token = parser.currentToken();
        if (step == null) {
            parser.skipChildren();
        } else if (token.isStructStart()) {
            readStructure(parser, step, record, from);
        } else if (step.column >= 0) {
            int start = used;
            append(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
            byte type = token.isNumeric() ? NUMBER : token.isBoolean() ? BOOLEAN : STRING;
            set(step.column, token == JsonToken.VALUE_NULL ? NULL : type, start, used);
        }
    }

    private void readStructure(JsonParser parser, JsonPath step, byte[] record, int from) throws IOException {
        int open = step.column < 0 ? 0 : (int) parser.currentTokenLocation().getByteOffset();
        if (step.children.isEmpty()) {
            parser.skipChildren();
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            readObject(parser, step, record, from);
        } else {
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                readValue(parser, step.children.get(Integer.toString(index)), record, from);
            }
        }
        if (step.column >= 0) {
            int start = used;
            append(record, from + open, (int) parser.currentLocation().getByteOffset() - open);
            set(step.column, STRING, start, used);
        }
    }

    private void append(char[] text, int offset, int length) {
        reserve(used + length);
        int all = 0;
        for (int i = 0; i < length; i++) {
            all |= text[offset + i];
            bytes[used + i] = (byte) text[offset + i];
        }
        if (all < 0x80) {
            used += length;
        } else {
            byte[] utf8 = new String(text, offset, length).getBytes(StandardCharsets.UTF_8);
            append(utf8, 0, utf8.length);
        }
    }

    private void append(byte[] utf8, int offset, int length) {
        reserve(used + length);
        System.arraycopy(utf8, offset, bytes, used, length);
        used += length;
    }
}
