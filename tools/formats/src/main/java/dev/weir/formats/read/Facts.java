package dev.weir.formats.read;

import java.util.Map;
import java.util.TreeMap;

/** What a source's records have shown of how they are written. It is journaled, so every run reads them alike. */
final class Facts {
    /** A record would have taught something while the facts were frozen. */
    static final class Frozen extends RuntimeException {
        Frozen() {
            super(null, null, false, false);
        }
    }

    private static final String UNIT = "unit:";
    private static final String ORDER = "order:";
    private static final String MARK = "mark:";

    /** Whether something was learnt that the journal does not have yet. */
    boolean changed;

    /** A block's records are journaled under one context, so only the first of them may teach anything. */
    boolean isFrozen;

    /** Whether the file has had UTF-8 past ASCII, so that other bytes are damage and not Windows-1252. */
    boolean utf8;

    private final Map<String, Habits> columns = new TreeMap<>();

    Habits of(String column) {
        return columns.computeIfAbsent(column, name -> new Habits(this));
    }

    /** Must be called before a record changes a fact. */
    void beginChange() {
        if (isFrozen) {
            throw new Frozen();
        }
        changed = true;
    }

    /** The next file may come from another program. Times are held to the first file's habits. */
    void startFile() {
        utf8 = false;
        columns.values().forEach(habits -> habits.decimalMark = 0);
        changed = true;
    }

    void save(Map<String, String> entries) {
        if (utf8) {
            entries.put("encoding", "utf-8");
        }
        columns.forEach((column, habits) -> {
            if (habits.epochUnitNanos != 0) {
                entries.put(UNIT + column, Long.toString(habits.epochUnitNanos));
            }
            if (habits.dateOrder != 0) {
                entries.put(ORDER + column, Character.toString(habits.dateOrder));
            }
            if (habits.decimalMark != 0) {
                entries.put(MARK + column, Character.toString(habits.decimalMark));
            }
        });
    }

    void restore(Map<String, String> entries) {
        utf8 = entries.containsKey("encoding");
        entries.forEach((key, value) -> {
            String column = key.substring(key.indexOf(':') + 1);
            if (key.startsWith(UNIT)) {
                of(column).epochUnitNanos = Long.parseLong(value);
            } else if (key.startsWith(ORDER)) {
                of(column).dateOrder = (byte) value.charAt(0);
            } else if (key.startsWith(MARK)) {
                of(column).decimalMark = (byte) value.charAt(0);
            }
        });
    }
}
