package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of an embedder's schema, and the event's two times. */
final class SchemaRows extends StreamRows {
    private static final String EVENT_TIME = "event_time";

    private final EventStream stream;
    private final List<Expr> exprs;
    private final List<String> names = new ArrayList<>();
    private final int fieldCount;

    SchemaRows(SqlInput input, EventStream stream, SqlOptions options) {
        super(input, options);
        this.stream = stream;
        exprs = new ArrayList<>(stream.schema().fields());
        exprs.forEach(field -> names.add(field.name()));
        fieldCount = exprs.size();
        if (!input.lookup) {
            addUnlessTaken(EVENT_TIME, Expressions.eventTime());
            addUnlessTaken(PROCESSING_TIME, Expressions.processingTime());
        }
    }

    @Override
    public List<String> columns() {
        return List.copyOf(names.subList(0, fieldCount));
    }

    @Override
    public Openness openness() {
        return Openness.CLOSED;
    }

    @Override
    public boolean knows(String name) {
        return Names.matching(name, names).length > 0;
    }

    @Override
    public int indexOf(String name) {
        int[] found = Names.matching(name, names);
        if (found.length == 0) {
            throw Rows.unknown(name, names);
        }
        if (found.length > 1) {
            throw new SqlException(name + " matches several fields; spell it exactly as the schema does");
        }
        return found[0];
    }

    @Override
    public Value value(int index, @Nullable List<Expr> handles) {
        Expr own = exprs.get(index);
        int timePlace = own.equals(Expressions.eventTime()) ? EVENT_TIME_PLACE : PROCESSING_TIME_PLACE;
        return new Value.Typed(handle(own, index < fieldCount ? FIRST_FIELD_PLACE + index : timePlace, handles));
    }

    @Override
    public void nameTime(String name, TimeClue clue) {
        if (input.lookup) {
            return;
        }
        if (!knows(name)) {
            addUnlessTaken(name, Expressions.eventTime());
        } else if (!exprs.get(indexOf(name)).equals(Expressions.eventTime()) && !clue.yieldsTo(TimeClue.OPTION)) {
            throw new SqlException((clue == TimeClue.AS_OF ? "joins" : "windows")
                    + " follow the time that each event is given, and " + name
                    + " is not that; give it to each event as its time, and write event_time here");
        }
    }

    @Override
    public boolean hasTime() {
        return !input.lookup;
    }

    @Override
    void startPass() {}

    @Override
    boolean isSettled() {
        return true;
    }

    @Override
    EventStream stream() {
        return stream;
    }

    @Override
    ScriptPlan.OfInput plan(String nameInScript) {
        return new ScriptPlan.OfInput(stream, nameInScript, isRead(), null);
    }

    @Override
    String timeName() {
        return EVENT_TIME;
    }

    private void addUnlessTaken(String name, Expr time) {
        if (!names.contains(name)) {
            names.add(name);
            exprs.add(time);
        }
    }
}
