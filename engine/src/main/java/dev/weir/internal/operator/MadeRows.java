package dev.weir.internal.operator;

import dev.weir.internal.value.Vector;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The origin of the rows of a window or a join. */
public final class MadeRows implements Origin {
    /** That of the view which they belong to. */
    public final String name;

    private final Map<String, Vector> columns = new LinkedHashMap<>();

    public MadeRows(String name) {
        this.name = name;
    }

    /** Adds a column to what {@link #row} shows. */
    public void show(String column, Vector values) {
        columns.put(column, values);
    }

    public String row(int lane) {
        return columns.entrySet().stream()
                .map(column -> column.getKey() + "=" + Subjects.value(column.getValue(), lane))
                .collect(Collectors.joining(", "));
    }

    @Override
    public boolean isSound() {
        return true;
    }

    @Override
    public Verdict verdict(int lane) {
        return Verdict.TAKEN;
    }

    @Override
    public String subject(int lane) {
        return "the row of '" + name + "' with " + row(lane);
    }
}
