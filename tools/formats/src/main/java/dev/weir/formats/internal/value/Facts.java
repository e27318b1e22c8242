package dev.weir.formats.internal.value;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What has been detected about how a source writes its records: the encoding, and each column's conventions. It is
 * journaled in the source's context, so that every run reads the records alike.
 */
public final class Facts {
    /** Thrown when a record would change the facts while they are frozen. */
    public static final class Frozen extends RuntimeException {
        Frozen() {
            super(null, null, false, false);
        }
    }

    private static final String UNIT = "unit:";
    private static final String ORDER = "order:";
    private static final String MARK = "mark:";
    private static final String REPEAT = "repeat:";

    /** Whether something was learnt that the journal does not have yet. */
    public boolean changed;

    /** A block's records are journaled under one context, so the facts are frozen after its first record. */
    public boolean isFrozen;

    /** Whether the file has had UTF-8 past ASCII, so that other bytes are damage and not Windows-1252. */
    public boolean utf8;

    /** Whether each record is read as if it were the first, since the next may come from another sender. */
    public boolean isForgetful;

    private final Map<String, ColumnConventions> columns = new TreeMap<>();

    /** Told what deserves a look. */
    public Consumer<String> onNotice = notice -> {};

    private final Set<String> noticed = new HashSet<>();

    /** Passes a notice on, unless the same one has been given before. */
    public void notice(String text) {
        if (noticed.add(text)) {
            onNotice.accept(text);
        }
    }

    public ColumnConventions of(String column) {
        return columns.computeIfAbsent(column, name -> new ColumnConventions(this));
    }

    /** Must be called before a record changes a fact. */
    public void beginChange() {
        if (isFrozen) {
            throw new Frozen();
        }
        changed = true;
    }

    /** Forgets the encoding and the decimal marks, since the next file may differ. How times are written is kept. */
    public void startFile() {
        utf8 = false;
        columns.values().forEach(conventions -> conventions.decimalMark = 0);
        changed = true;
    }

    public void save(Map<String, String> entries) {
        if (utf8) {
            entries.put("encoding", "utf-8");
        }
        columns.forEach((column, conventions) -> {
            if (conventions.epochUnitNanos != 0) {
                entries.put(UNIT + column, Long.toString(conventions.epochUnitNanos));
            }
            if (conventions.repeatsFrom != 0) {
                entries.put(REPEAT + column, Long.toString(conventions.repeatsFrom));
            }
            if (conventions.dateOrder != 0) {
                entries.put(ORDER + column, Character.toString(conventions.dateOrder));
            }
            if (conventions.decimalMark != 0) {
                entries.put(MARK + column, Character.toString(conventions.decimalMark));
            }
        });
    }

    public void restore(Map<String, String> entries) {
        utf8 = entries.containsKey("encoding");
        columns.values().forEach(conventions -> conventions.repeatsFrom = 0);
        entries.forEach((key, value) -> {
            String column = key.substring(key.indexOf(':') + 1);
            if (key.startsWith(UNIT)) {
                of(column).epochUnitNanos = Long.parseLong(value);
            } else if (key.startsWith(REPEAT)) {
                of(column).repeatsFrom = Long.parseLong(value);
            } else if (key.startsWith(ORDER)) {
                of(column).dateOrder = (byte) value.charAt(0);
            } else if (key.startsWith(MARK)) {
                of(column).decimalMark = (byte) value.charAt(0);
            }
        });
    }
}
