package dev.weir.formats.read;

import dev.weir.Source.Position;
import dev.weir.formats.internal.value.Facts;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A source's context, as {@code key=value} pairs joined by {@code &} and escaped as in a URL. The first key, {@code
 * read}, holds the version of this form.
 */
final class Context {
    static final Position START = new Position(0, 0, 0);
    private static final String PREFIX = "read=1&";

    final Map<String, String> entries = new LinkedHashMap<>();

    private Context() {}

    /** For a file that has shown nothing yet. No record is journaled under it. */
    Context(String file) {
        entries.put("file", file);
    }

    Context(String file, Layout layout, Facts facts) {
        this(file);
        entries.put("format", layout.format().label());
        if (layout.format() == InputFormat.CSV) {
            entries.put("delimiter", Character.toString(layout.delimiter()));
        }
        if (layout.beginsWithValue()) {
            entries.put("values", "true");
        }
        if (!layout.header().isEmpty()) {
            entries.put(
                    "header",
                    layout.header().stream().map(cell -> escape(cell, ",")).collect(Collectors.joining(",")));
        }
        if (layout.inArray()) {
            entries.put("array", "true");
        }
        if (layout.envelope() != null) {
            entries.put(
                    "message",
                    (layout.envelope().hasTopic() ? "topic," : "")
                            + (layout.envelope().timeIsNanos() ? "ns" : ""));
        }
        facts.save(entries);
    }

    static Optional<Context> parse(String text) {
        if (!text.startsWith(PREFIX)) {
            return Optional.empty();
        }
        Context context = new Context();
        for (String pair : text.substring(PREFIX.length()).split("&", -1)) {
            int equals = pair.indexOf('=');
            context.entries.put(unescape(pair.substring(0, equals)), unescape(pair.substring(equals + 1)));
        }
        return Optional.of(context);
    }

    String file() {
        return entries.getOrDefault("file", "");
    }

    boolean hasLayout() {
        return entries.containsKey("format");
    }

    Layout layout() {
        InputFormat format = InputFormat.named(entries.getOrDefault("format", ""));
        List<String> header = entries.containsKey("header")
                ? Arrays.stream(entries.get("header").split(",", -1))
                        .map(Context::unescape)
                        .toList()
                : List.of();
        String message = entries.get("message");
        return new Layout(
                format,
                (byte) entries.getOrDefault("delimiter", "\0").charAt(0),
                header,
                entries.containsKey("array"),
                entries.containsKey("values"),
                message == null ? null : new Layout.Envelope(message.contains("topic"), message.contains("ns")));
    }

    void put(String key, Position position) {
        entries.put(key, position.offset() + "," + position.line() + "," + position.mark());
    }

    Position position(String key) {
        String[] parts = entries.getOrDefault(key, "0,0,0").split(",", -1);
        return new Position(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
    }

    @Override
    public String toString() {
        return entries.entrySet().stream()
                .map(entry -> escape(entry.getKey(), "&=") + "=" + escape(entry.getValue(), "&"))
                .collect(Collectors.joining("&", PREFIX, ""));
    }

    private static String escape(String text, String special) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '%' || next == '+' || special.indexOf(next) >= 0) {
                escaped.append('%').append(Character.forDigit(next >> 4, 16)).append(Character.forDigit(next & 15, 16));
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }
}
