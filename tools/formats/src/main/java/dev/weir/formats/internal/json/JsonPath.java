package dev.weir.formats.internal.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node in the trie of the JSON paths that are read. A dot can separate two keys or be part of one, so for the path
 * {@code a.b.c} the node {@code a} has both the children {@code b} and {@code b.c}.
 */
public final class JsonPath {
    final Map<String, JsonPath> children = new LinkedHashMap<>();

    /** The column whose path ends here, or -1. */
    int column = -1;

    // The same children, to be found by a key's bytes.
    private byte[][] keys = {};
    private JsonPath[] steps = {};

    /** Whether a child can be an element of an array. */
    boolean hasIndex;

    static JsonPath of(List<String> columns) {
        JsonPath root = new JsonPath();
        Map<String, JsonPath> all = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            String path = columns.get(column);
            List<String> beginnings = new ArrayList<>();
            for (int end = 0; end <= path.length(); end++) {
                if (end == path.length() || path.charAt(end) == '.') {
                    String beginning = path.substring(0, end);
                    JsonPath step = all.computeIfAbsent(beginning, key -> new JsonPath());
                    root.children.put(beginning, step);
                    for (String shorter : beginnings) {
                        all.getOrDefault(shorter, root).children.put(beginning.substring(shorter.length() + 1), step);
                    }
                    beginnings.add(beginning);
                    step.column = end == path.length() ? column : step.column;
                }
            }
        }
        root.index();
        all.values().forEach(JsonPath::index);
        return root;
    }

    /** Builds an open-addressing hash table of the children, which is at most a quarter full. */
    private void index() {
        int size = Integer.highestOneBit(8 * children.size() + 1);
        keys = new byte[size][];
        steps = new JsonPath[size];
        children.forEach((name, step) -> {
            byte[] key = name.getBytes(StandardCharsets.UTF_8);
            int slot = slotOf(key, 0, key.length);
            keys[slot] = key;
            steps[slot] = step;
            hasIndex |= name.matches("\\d+(\\..*)?");
        });
    }

    @Nullable
    JsonPath child(byte[] text, int from, int to) {
        return steps[slotOf(text, from, to)];
    }

    private int slotOf(byte[] text, int from, int to) {
        int length = to - from;
        int slot = length == 0
                ? 0
                : (length + 31 * (text[from] + 31 * (text[to - 1] + 31 * text[from + length / 2]))) & (keys.length - 1);
        while (keys[slot] != null && !isKey(keys[slot], text, from, length)) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    /** Keys are short, and a loop costs less than a call to compare arrays. */
    private static boolean isKey(byte[] key, byte[] text, int from, int length) {
        int same = 0;
        while (key.length == length && same < length && key[same] == text[from + same]) {
            same++;
        }
        return key.length == length && same == length;
    }
}
