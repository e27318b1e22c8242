package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import java.util.ArrayList;
import java.util.List;

/** The fields of an embedder's schema, and the event's two times. */
final class SchemaScope implements Scope {
    private final Select.From from;
    private final List<Expr> exprs;
    private final List<String> names = new ArrayList<>();
    private final int fieldCount;

    SchemaScope(Schema schema, Select.From from) {
        this.from = from;
        exprs = new ArrayList<>(schema.fields());
        exprs.forEach(field -> names.add(field.name()));
        fieldCount = exprs.size();
        addUnlessTaken("event_time", Expressions.eventTime());
        addUnlessTaken(PROCESSING_TIME, Expressions.processingTime());
    }

    @Override
    public List<String> columns() {
        return names.subList(0, fieldCount);
    }

    @Override
    public boolean knows(Term.Name name) {
        return find(name).length > 0;
    }

    @Override
    public boolean isOpenEnded() {
        return false;
    }

    @Override
    public Value column(Term.Name name) {
        int[] found = find(name);
        if (found.length == 0) {
            throw Scope.unknown(name, names);
        }
        if (found.length > 1) {
            throw new SqlException(name.text() + " matches several fields; spell it exactly as the schema does");
        }
        return column(found[0]);
    }

    @Override
    public Value column(int index) {
        return new Value.Typed(exprs.get(index));
    }

    @Override
    public void declareTime(Term.Name name) {
        if (!knows(name)) {
            addUnlessTaken(unqualified(name), Expressions.eventTime());
        } else if (!column(name).expr().equals(Expressions.eventTime())) {
            throw new SqlException("windows follow the time that each event is given, and " + name.text()
                    + " is not that; give it to each event as its time, and write event_time here");
        }
    }

    @Override
    public boolean hasTime() {
        return true;
    }

    private void addUnlessTaken(String name, Expr time) {
        if (!names.contains(name)) {
            names.add(name);
            exprs.add(time);
        }
    }

    private int[] find(Term.Name name) {
        int[] found = Names.matching(name.text(), names);
        return found.length > 0 ? found : Names.matching(unqualified(name), names);
    }

    private String unqualified(Term.Name name) {
        return from.unqualified(name).text();
    }
}
