package dev.weir.formats.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks values out of a JSON object by their paths. Only this class loads Jackson. */
final class JsonExtractor extends Extractor {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    /** A beginning of some paths. A dot may be a step or part of a key, so {@code a} has children b and b.c. */
    private static final class Step {
        final Map<String, Step> children = new HashMap<>();
        int column = -1;
    }

    private final Step root = new Step();
    private int used;

    private JsonExtractor(List<String> columns) {
        super(columns);
        Map<String, Step> steps = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            String path = columns.get(column);
            List<String> beginnings = new ArrayList<>();
            for (int end = 0; end <= path.length(); end++) {
                if (end == path.length() || path.charAt(end) == '.') {
                    String beginning = path.substring(0, end);
                    Step step = steps.computeIfAbsent(beginning, key -> new Step());
                    root.children.put(beginning, step);
                    for (String shorter : beginnings) {
                        steps.getOrDefault(shorter, root).children.put(beginning.substring(shorter.length() + 1), step);
                    }
                    beginnings.add(beginning);
                    step.column = end == path.length() ? column : step.column;
                }
            }
        }
    }

    static Extractor create(List<String> columns) {
        return new JsonExtractor(columns);
    }

    /** The object's own keys; none if it is malformed. */
    static List<String> names(byte[] record, int from, int to) {
        List<String> names = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(record, from, to - from)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    names.add(name);
                    parser.nextToken();
                    parser.skipChildren();
                }
            }
            return names;
        } catch (IOException malformed) {
            return List.of(); // it is rejected when its turn comes
        }
    }

    @Override
    @Nullable
    String extractAlone(byte[] record, int from, int to) {
        Arrays.fill(types, NULL);
        used = 0;
        try (JsonParser parser = JSON.createParser(record, from, to - from)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return "the record is not a JSON object";
            }
            readObject(parser, root, record, from);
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

    private void readObject(JsonParser parser, Step step, byte[] record, int from) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            readValue(parser, step.children.get(name), record, from);
        }
    }

    private void readValue(JsonParser parser, @Nullable Step step, byte[] record, int from) throws IOException {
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

    private void readStructure(JsonParser parser, Step step, byte[] record, int from) throws IOException {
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
