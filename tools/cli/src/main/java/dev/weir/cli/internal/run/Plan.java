package dev.weir.cli.internal.run;

import dev.weir.EventStream;
import dev.weir.NamedQuery;
import dev.weir.Reparser;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.RecordParser;
import dev.weir.sql.ScriptPlan;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlInput;
import dev.weir.sql.SqlOptions;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A script with its options, planned against its inputs' columns: what reads them, and the queries that run. */
public record Plan(ScriptPlan script, List<PlannedQuery> queries, QueryOptions options) {
    public static Plan of(Sql sql, QueryOptions options, List<Header> headers) {
        List<SqlInput> inputs = new ArrayList<>();
        for (Header header : headers) {
            if (sql.selectsAll() && header.kind() == Header.Kind.UNKNOWN) {
                throw Failure.of((header.stream().isEmpty() ? "the input" : header.stream())
                        + " is empty, so * stands for no column. List the columns, or give an input.");
            }
            if (sql.selectsAll()
                    && header.kind() == Header.Kind.JSON
                    && header.names().isEmpty()) {
                throw Failure.wrongUse("the columns of " + Declaration.words(header.stream())
                        + " are not known ahead, so * stands for none. List them.");
            }
            if (header.isLookup()) {
                refuseRulesOfStreams(header.stream(), options.settings());
            }
            inputs.add(options.forSql(header.stream(), header.forSql()));
        }
        return plan(sql, options, inputs);
    }

    /** A plan over typed fields, which has nothing to read from text. */
    static Plan ofTyped(Sql sql, QueryOptions options, List<EventStream> streams) {
        return plan(
                sql,
                options,
                streams.stream()
                        .map(stream -> options.forSql(stream.name(), SqlInput.of(stream)))
                        .toList());
    }

    private static Plan plan(Sql sql, QueryOptions options, List<SqlInput> inputs) {
        try {
            SqlOptions forSql = options.forSql();
            ScriptPlan script = sql.plan(inputs, forSql);
            if (options.defaultTriggersAtEnd) {
                queriesOf(script).stream()
                        .filter(PlannedQuery::needsTrigger)
                        .forEach(query -> forSql.configure(query.name(), QueryOptions::triggerAtEnd));
                script = sql.plan(inputs, forSql);
            }
            return new Plan(script, queriesOf(script), options);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    private static List<PlannedQuery> queriesOf(ScriptPlan script) {
        return script.queries().stream().map(PlannedQuery::new).toList();
    }

    private static void refuseRulesOfStreams(String table, Settings settings) {
        for (String option : QueryOptions.OF_STREAMS) {
            if (settings.values().containsKey(Settings.key(option, table))) {
                throw Failure.wrongUse(option + " is for streams, and " + table + " is a lookup table");
            }
        }
    }

    /** Refuses at once a query that is wrong whatever the columns are, since a live input may be slow to show them. */
    static void checkAhead(Sql sql, QueryOptions options, List<Declaration> declared) {
        if (sql.selectsAll() || !sql.isSingleSelect() || declared.size() > 1) {
            return;
        }
        String stream = declared.get(0).name();
        try {
            of(sql, options, List.of(new Header(stream, false, Header.Kind.UNKNOWN, List.of())));
        } catch (Failure asJson) {
            // Try it as CSV too, where names that differ only in case are one column.
            List<String> folded = options.mentioned(sql, stream).stream()
                    .map(name -> name.toLowerCase(Locale.ROOT))
                    .distinct()
                    .toList();
            of(sql, options, List.of(new Header(stream, false, Header.Kind.CSV, folded)));
        }
    }

    /** The streams and lookup tables that some query reads. */
    public List<ScriptPlan.OfInput> inputs() {
        return script.inputs().stream().filter(ScriptPlan.OfInput::isRead).toList();
    }

    public ScriptPlan.OfInput input(String stream) {
        return script.input(stream);
    }

    /** The plan with only the query of this name, or with null all of it. */
    public Plan only(@Nullable String name) {
        List<PlannedQuery> chosen = queries.stream()
                .filter(query -> name == null || query.name().equals(name))
                .toList();
        if (chosen.isEmpty()) {
            throw Failure.wrongUse(
                    "no query is named " + name + ". --query takes one of: " + String.join(", ", names()));
        }
        return new Plan(script, chosen, options);
    }

    Optional<PlannedQuery> plainSelect() {
        return queries.stream()
                .filter(query -> query.result().target().target() == null)
                .findFirst();
    }

    Plan named(Set<String> names) {
        return new Plan(
                script,
                queries.stream().filter(query -> names.contains(query.name())).toList(),
                options);
    }

    /** What reads each stream's raw records again. */
    Map<String, Reparser> reparsers() {
        return inputs().stream()
                .map(input -> input.stream().name())
                .collect(Collectors.toMap(
                        name -> name,
                        name -> RecordParser.reparser(
                                options.reading.builder(name, List.of()).build(), binding(name))));
    }

    /** Lets the queries find a column in events that were journaled before any of them read it. */
    public Weir.Builder withReparsers(Weir.Builder engine) {
        reparsers().forEach(engine::reparser);
        return engine;
    }

    /** Adds the queries to an engine whose rows nobody takes, such as a standby's or one that is only inspected. */
    void addQueriesWithoutSinks(Weir.Builder engine) {
        queries.forEach(query -> engine.query(NamedQuery.of(query.name(), query.query())));
    }

    List<String> names() {
        return queries.stream().map(PlannedQuery::name).toList();
    }

    public ZoneId zone() {
        return options.reading.zone();
    }

    /** Whether some rows would come once a second only because that is the default. */
    public boolean hasDefaultTrigger() {
        return options.trigger == null
                && !options.defaultTriggersAtEnd
                && queries.stream().anyMatch(PlannedQuery::needsTrigger);
    }

    /**
     * Whether a stream may be read a block ahead of the others, which is faster. A join's left side may not, or its
     * rows would wait for the right side. No stream may if a query depends on the interleaving, or if the clock moves
     * the watermark.
     */
    boolean mayRunAhead(String stream) {
        return !options.isByTheClock()
                && queries.stream()
                        .map(PlannedQuery::query)
                        .noneMatch(query -> query.dependsOnInterleaving()
                                || (query.streams().size() > 1
                                        && query.streams().get(0).equals(stream)));
    }

    /** An engine for these streams and these rules for time, with no query yet. */
    public Weir.Builder engine() {
        try {
            Weir.Builder engine = options.configure(Weir.builder(inputs().stream()
                    .map(input -> options.configure(input.stream()))
                    .toList()));
            return inputs().stream().anyMatch(ScriptPlan.OfInput::usesProcessingTime)
                    ? engine.processingTime()
                    : engine;
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    public Binding binding(String stream) {
        return script.binding(stream);
    }

    /** Whether this plan would parse the raw records into exactly the events that the other plan journaled. */
    boolean readsLike(Plan other) {
        return options.reading.settings().equals(other.options.reading.settings())
                && inputs().stream().allMatch(input -> {
                    ScriptPlan.OfInput theirs = other.input(input.stream().name());
                    return input.fields().equals(theirs.fields())
                            && Objects.equals(input.timeColumn(), theirs.timeColumn());
                });
    }
}
