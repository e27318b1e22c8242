package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import dev.weir.sql.Value.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * The columns of text input, for one pass over the query. It declares a field for each column that is asked for, with
 * the type that earlier passes found, and notes which columns need another.
 */
final class InputScope implements Scope {
    /** An input column. The index is its place in a header, or -1. */
    record Source(String name, int index) {}

    private record Use(Source source, Reading reading) {}

    private final InputColumns input;
    private final Select.From from;
    private final Map<Source, Reading> types;
    private final Map<Source, Reading> needs;

    private final Schema.Builder schema = Schema.builder();
    private final List<SqlPlan.Field> fields = new ArrayList<>();
    private final Set<String> fieldNames = new HashSet<>();
    private final Map<Use, Expr> declared = new HashMap<>();
    private final Map<Source, Value.Companions> companions = new HashMap<>();
    private @Nullable Source time;
    private boolean usesProcessingTime;

    InputScope(InputColumns input, Select.From from) {
        this(input, from, Map.of());
    }

    private InputScope(InputColumns input, Select.From from, Map<Source, Reading> types) {
        this.input = input;
        this.from = from;
        this.types = types;
        this.needs = new HashMap<>(types);
    }

    /** Whether every column had the type that its uses need. */
    boolean isSettled() {
        return needs.equals(types);
    }

    InputScope nextPass() {
        return new InputScope(input, from, needs);
    }

    SqlPlan plan(Planner planner) {
        Planner.Result result;
        try {
            result = planner.build();
        } catch (IllegalArgumentException e) {
            // The engine has its own name for the time column.
            String timeName = Matcher.quoteReplacement(Names.quoted(timeName()));
            String message = String.valueOf(e.getMessage());
            boolean renames = hasTime() && !fieldNames.contains("event_time");
            throw new SqlException(renames ? message.replaceAll("\\bevent_time\\b", timeName) : message, e);
        }
        return new SqlPlan(
                schema.build(),
                result.query(),
                fields,
                time == null ? null : time.name(),
                usesProcessingTime,
                result.outputs(),
                result.keys());
    }

    @Override
    public List<String> columns() {
        return input.names;
    }

    @Override
    public boolean knows(Term.Name name) {
        return input.openEnded ? input.names.contains(path(name)) : find(name).length > 0;
    }

    @Override
    public boolean isOpenEnded() {
        return input.openEnded;
    }

    @Override
    public Value column(Term.Name name) {
        if (isProcessingTime(name)) {
            return new Value.Typed(usesProcessingTime ? Expressions.eventTime() : Expressions.processingTime());
        }
        return value(source(name));
    }

    @Override
    public Value column(int index) {
        return value(new Source(input.names.get(index), input.openEnded ? -1 : index));
    }

    @Override
    public void declareTime(Term.Name name) {
        Source source = isProcessingTime(name) ? null : source(name);
        if (hasTime() && !Objects.equals(source, time)) {
            throw new SqlException("a stream has one time column, but the window names "
                    + timeName() + " and --time names " + name.text()
                    + "; leave out --time");
        }
        time = source;
        usesProcessingTime = source == null;
    }

    @Override
    public boolean hasTime() {
        return time != null || usesProcessingTime;
    }

    @Override
    public SqlException tooManyColumns() {
        return input.selfTyped ? Limits.tooManyUntypedFields() : Limits.tooManyColumns();
    }

    private String timeName() {
        return time == null ? PROCESSING_TIME : time.name();
    }

    private boolean isProcessingTime(Term.Name name) {
        return name.text().equalsIgnoreCase(PROCESSING_TIME) && !knows(name);
    }

    private Source source(Term.Name name) {
        if (input.openEnded) {
            return new Source(path(name), -1);
        }
        int[] found = find(name);
        if (found.length == 0) {
            throw Scope.unknown(name, input.names);
        }
        if (found.length > 1) {
            throw new SqlException(Names.quoted(name.text()) + " matches columns " + (found[0] + 1) + " and "
                    + (found[1] + 1) + " of the header; spell it exactly as one of them, or rename them");
        }
        return new Source(input.names.get(found[0]), found[0]);
    }

    private int[] find(Term.Name name) {
        int[] found = Names.matching(name.text(), input.names);
        return found.length > 0 ? found : Names.matching(from.unqualified(name).text(), input.names);
    }

    /** In {@code FROM data}, {@code data.p} is most likely a path; the records seen so far can show otherwise. */
    private String path(Term.Name name) {
        String first = name.parts().get(0);
        String rest = from.unqualified(name).text();
        boolean isPath = input.names.stream().anyMatch(seen -> seen.equals(first) || seen.startsWith(first + "."));
        boolean isQualifier = first.equalsIgnoreCase(from.alias()) || input.names.contains(rest) || !input.selfTyped;
        return isQualifier && !isPath ? rest : name.text();
    }

    private Value value(Source source) {
        Reading type = source.equals(time) ? Reading.TIME : types.getOrDefault(source, Reading.TEXT);
        Expr expr = read(source, type);
        if (expr instanceof Expr.OfText text) {
            return new Value.Untyped(
                    text, reading -> need(source, reading), input.selfTyped ? companions(source) : null);
        }
        return new Value.Column(expr, reading -> read(source, reading));
    }

    private void need(Source source, Reading reading) {
        needs.merge(source, reading, (a, b) -> a.compareTo(b) > 0 ? a : b);
    }

    private Expr read(Source source, Reading reading) {
        if (reading == Reading.TIME && source.equals(time)) {
            return Expressions.eventTime();
        }
        return declared.computeIfAbsent(new Use(source, reading), use -> switch (reading) {
            case TEXT -> declare(source, "", schema::text);
            case NUMBER -> declare(source, "", schema::decimal);
            case TIME -> declare(source, "", schema::timestamp);
        });
    }

    private Value.Companions companions(Source source) {
        return companions.computeIfAbsent(
                source,
                key -> new Value.Companions(
                        declare(source, ":number", schema::decimal), declare(source, ":boolean", schema::bool)));
    }

    private <E extends Expr> E declare(Source source, String companionSuffix, Function<String, E> declaration) {
        if (fields.size() == Schema.MAX_FIELDS) {
            throw tooManyColumns();
        }
        String name = source.name() + companionSuffix;
        for (int copy = 2; !fieldNames.add(name); copy++) {
            name = source.name() + companionSuffix + ":" + copy;
        }
        E field = declaration.apply(name);
        fields.add(new SqlPlan.Field(field, source.name(), source.index(), !companionSuffix.isEmpty()));
        return field;
    }
}
