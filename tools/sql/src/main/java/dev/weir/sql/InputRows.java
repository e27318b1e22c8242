package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import dev.weir.sql.Rows.Openness;
import dev.weir.sql.Value.Reading;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of text input. Each pass over the script declares a field for each column that is asked for, with the
 * type that earlier passes found, and notes which columns need another.
 */
final class InputRows extends StreamRows {
    /** An input column. The index is its place in a header, or -1. */
    private record Source(String name, int index) {}

    private record Use(Source source, Reading reading) {}

    private static final Source CLOCK = new Source(PROCESSING_TIME, -2);

    /** The index of a source whose name is an expression of other columns. */
    private static final int COMPUTED = -3;

    private final InputColumns header;
    private final ZoneId zone;
    private final boolean onlyText;
    private final List<Source> sources = new ArrayList<>();
    private final Map<Source, Integer> indexes = new HashMap<>();
    private final Map<Source, Reading> needs = new HashMap<>();
    private Map<Source, Reading> types = Map.of();
    private @Nullable Source time;
    private TimeClue timeClue = TimeClue.OPTION;

    private Schema.Builder schema = Schema.builder();
    private final List<SqlPlan.Field> fields = new ArrayList<>();
    private final Set<String> fieldNames = new HashSet<>();
    /**
     * The index of each declared field. For a column's companions it is that of the number, which the boolean follows.
     */
    private final Map<Use, Integer> declared = new HashMap<>();

    private final Map<Source, Integer> companions = new HashMap<>();
    private @Nullable EventStream stream;

    InputRows(SqlInput input, SqlOptions options) {
        super(input, options);
        header = input.columns;
        zone = options.zone;
        onlyText = options.onlyText;
        for (String name : header.names) {
            Source source = new Source(name, header.openEnded ? -1 : sources.size());
            indexes.putIfAbsent(source, sources.size());
            sources.add(source);
        }
    }

    @Override
    void startPass() {
        types = Map.copyOf(needs);
        schema = Schema.builder();
        fields.clear();
        fieldNames.clear();
        declared.clear();
        companions.clear();
    }

    @Override
    boolean isSettled() {
        return needs.equals(types);
    }

    @Override
    EventStream stream() {
        if (stream == null) {
            stream = input.lookup
                    ? EventStream.lookupTable(input.name, schema.build())
                    : EventStream.named(input.name, schema.build());
        }
        return stream;
    }

    @Override
    ScriptPlan.OfInput plan(String nameInScript) {
        boolean byClock = CLOCK.equals(time);
        String expression = computedTime();
        return new ScriptPlan.OfInput(
                stream(),
                nameInScript,
                isRead(),
                new ScriptPlan.OfInput.Text(
                        List.copyOf(fields),
                        time == null || byClock ? null : time.name(),
                        expression == null ? null : TimeExpression.plan(expression, header, zone),
                        byClock));
    }

    @Override
    String timeName() {
        return time == null || fieldNames.contains("event_time") ? "event_time" : Names.quoted(time.name());
    }

    @Override
    SqlException tooManyColumns() {
        return header.selfTyped ? Limits.tooManyUntypedFields() : Limits.tooManyColumns();
    }

    @Override
    public List<String> columns() {
        return header.names;
    }

    @Override
    public Openness openness() {
        return header.selfTyped ? Openness.JSON : header.openEnded ? Openness.NO_HEADER : Openness.CLOSED;
    }

    @Override
    public boolean knows(String name) {
        return header.openEnded ? header.names.contains(name) : Names.matching(name, header.names).length > 0;
    }

    @Override
    public int indexOf(String name) {
        boolean isClock = name.equalsIgnoreCase(PROCESSING_TIME) && !knows(name);
        if (isClock || header.openEnded) {
            return indexes.computeIfAbsent(isClock ? CLOCK : new Source(name, -1), source -> {
                sources.add(source);
                return sources.size() - 1;
            });
        }
        int[] found = Names.matching(name, header.names);
        if (found.length == 0) {
            throw Rows.unknown(name, header.names);
        }
        if (found.length > 1) {
            throw new SqlException(Names.quoted(name) + " matches columns " + (found[0] + 1) + " and " + (found[1] + 1)
                    + " of the header; spell it exactly as one of them, or rename them");
        }
        return found[0];
    }

    @Override
    public void nameTime(String name, TimeClue clue) {
        boolean isExpression =
                clue == TimeClue.OPTION && !knows(name) && name.matches("(?s).*(\\(.*\\)|\\|\\|| [-+*/] ).*");
        nameTime(isExpression ? computed(TimeExpression.canonical(name)) : sources.get(indexOf(name)), clue);
    }

    /** Takes an expression, as {@link TermText} spells it, for the time. */
    void computeTime(String expression, TimeClue clue) {
        nameTime(computed(expression), clue);
    }

    private Source computed(String expression) {
        Source source = new Source(expression, COMPUTED);
        if (indexes.putIfAbsent(source, sources.size()) == null) {
            sources.add(source);
        }
        return source;
    }

    /** The expression that is its time, if that is no plain column. */
    @Nullable
    String computedTime() {
        return time != null && time.index == COMPUTED ? time.name : null;
    }

    int indexOfTime() {
        return Objects.requireNonNull(indexes.get(time));
    }

    private void nameTime(Source source, TimeClue clue) {
        if (time == null && !input.lookup) {
            time = source;
            timeClue = clue;
        } else if (time != null && !time.equals(source) && !clue.yieldsTo(timeClue)) {
            throw new SqlException((input.name.isEmpty() ? "a stream" : "the stream " + input.name)
                    + " has one time column, but " + clue.label + " names " + source.name() + " and " + timeClue.label
                    + " names " + time.name() + "; "
                    + (timeClue == TimeClue.OPTION
                            ? "leave out --time"
                            : "choose one with --time, and use only that in windows and as-of joins"));
        }
    }

    @Override
    public boolean hasTime() {
        return time != null;
    }

    @Override
    public Value value(int index, @Nullable List<Expr> handles) {
        Source source = sources.get(index);
        if (source.equals(CLOCK) || source.index == COMPUTED) {
            return new Value.Typed(
                    source.equals(time)
                            ? read(source, Reading.TIME, handles)
                            : handle(Expressions.processingTime(), PROCESSING_TIME_PLACE, handles));
        }
        Reading type = source.equals(time) ? Reading.TIME : types.getOrDefault(source, Reading.TEXT);
        Expr expr = read(source, type, handles);
        if (expr instanceof Expr.OfText text) {
            return new Value.Untyped(
                    text, reading -> need(source, reading), header.selfTyped ? companions(source, handles) : null);
        }
        return new Value.Column(
                expr, reading -> reading == Reading.TEXT && lacksText(source) ? expr : read(source, reading, handles));
    }

    private boolean lacksText(Source source) {
        return input.isFixed && formerFields(source.name()).stream().noneMatch(Expr.OfText.class::isInstance);
    }

    private void need(Source source, Reading reading) {
        if (!onlyText) {
            needs.merge(source, reading, (a, b) -> a.compareTo(b) > 0 ? a : b);
        }
    }

    private Expr read(Source source, Reading reading, @Nullable List<Expr> handles) {
        if (reading == Reading.TIME && source.equals(time)) {
            return handle(Expressions.eventTime(), EVENT_TIME_PLACE, handles);
        }
        int number = declared.computeIfAbsent(new Use(source, reading), use -> switch (reading) {
            case TEXT -> declare(source, "", Expr.OfText.class, schema::text);
            case NUMBER -> declare(source, "", Expr.OfDecimal.class, schema::decimal);
            case TIME -> declare(source, "", Expr.OfTimestamp.class, schema::timestamp);
        });
        return field(number, handles);
    }

    private Value.Companions companions(Source source, @Nullable List<Expr> handles) {
        int first = companions.computeIfAbsent(source, key -> {
            int number = declare(source, ":number", Expr.OfDecimal.class, schema::decimal);
            declare(source, ":boolean", Expr.OfBoolean.class, schema::bool);
            return number;
        });
        return new Value.Companions((Expr.OfDecimal) field(first, handles), (Expr.OfBoolean) field(first + 1, handles));
    }

    private Expr field(int number, @Nullable List<Expr> handles) {
        return handle(fields.get(number).field(), FIRST_FIELD_PLACE + number, handles);
    }

    private int declare(
            Source source, String companionSuffix, Class<? extends Expr> type, Function<String, Expr> declaration) {
        if (fields.size() == Schema.MAX_FIELDS) {
            throw tooManyColumns();
        }
        String name = freeName(source.name() + companionSuffix, type);
        fieldNames.add(name);
        fields.add(
                new SqlPlan.Field(declaration.apply(name), source.name(), source.index(), !companionSuffix.isEmpty()));
        return fields.size() - 1;
    }

    private List<Expr> formerFields(String column) {
        return input.formerFields.stream()
                .filter(field -> field.name().startsWith(column)
                        && field.name().substring(column.length()).matches("(:\\d+)?"))
                .toList();
    }

    /** The name that a field of this column and type had before, or else the first that no field has or had. */
    private String freeName(String column, Class<? extends Expr> type) {
        List<Expr> former = formerFields(column);
        Stream<String> fresh = Stream.iterate(1, copy -> copy + 1)
                .map(copy -> copy == 1 ? column : column + ":" + copy)
                .filter(name -> former.stream().noneMatch(field -> field.name().equals(name)));
        return Stream.concat(former.stream().filter(type::isInstance).map(Expr::name), fresh)
                .filter(name -> !fieldNames.contains(name))
                .findFirst()
                .orElseThrow();
    }
}
