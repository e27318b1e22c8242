package dev.weir.cli.internal.run;

import dev.weir.StateChange;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.sql.ScriptPlan;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlException;
import dev.weir.sql.SqlTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Resumes a state directory: compares the stored command with the given one, and works out what has to change. */
final class Resumption {
    /** How long a quiet stream keeps a changed command waiting for its columns. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Path directory;
    private final StateOptions state;
    private final CommandInputs input;
    private final StoredRun stored;

    /** The command that the directory will store from now on. */
    final StoredRun run;

    /** The name under which databases and brokers remember this directory: the fingerprint of its first command. */
    final String writer;

    private final List<String> differences;
    private final List<StateChange> changes = new ArrayList<>();

    /** The journaled sources that are Kafka partitions. The command does not name them, but they are not dropped. */
    private final List<String> partitions = new ArrayList<>();

    Resumption(Path directory, String text, QueryOptions options, StateOptions state, CommandInputs input) {
        this.directory = directory;
        this.state = state;
        this.input = input;
        stored = StoredRun.read(directory);
        writer = StoredRun.of(StateDirectory.versions(directory).get(0))
                .orElse(stored)
                .fingerprint();
        options.keepDefaultTriggersOf(
                stored.settings(), Sql.parse(text).targets().size());
        input.continueTopicsOf(stored.inputs());
        differences = stored.changesTo(text, options.settings(), input.describe());
        refuseFixed(options.settings()
                .only(StoredOptions.FIXED)
                .changesSince(stored.settings().only(StoredOptions.FIXED)));
        boolean same = differences.isEmpty() && !state.evolve && stored.sql().equals(text);
        run = same && !input.hasTopics()
                ? stored
                : compare(new StoredRun(
                        text,
                        options.settings(),
                        input.describe(),
                        same ? stored.headers() : headers(Sql.parse(text), options)));
    }

    private void refuseFixed(List<String> fixed) {
        if (!fixed.isEmpty()) {
            throw Failure.of(
                    directory + " was made by a command that differs from this one:\n  " + String.join("\n  ", fixed)
                            + "\nThat decides what the journal's events are, so it cannot change. Repeat that command, or name a new --state directory.");
        }
    }

    /** Prefers the stored columns, so that a new column in an input changes a {@code SELECT *} only with --evolve. */
    private List<Header> headers(Sql sql, QueryOptions options) {
        if (stored.streamNames().equals(input.streamNames()) && !(state.evolve && sql.selectsAll())) {
            try {
                List<Header> known =
                        stored.headers().stream().map(Header::reused).toList();
                Plan.of(sql, options, known);
                return known;
            } catch (SqlException | Failure lacking) {
                // Try the inputs' current columns. If those do not help, the caller's planning reports the same error.
                return gained();
            }
        }
        return gained();
    }

    private List<Header> gained() {
        return input.newestHeaders(TIMEOUT).stream()
                .map(now -> stored.headers().stream()
                        .filter(old -> old.stream().equals(now.stream()))
                        .findFirst()
                        .map(old -> old.plus(now))
                        .orElse(now))
                .toList();
    }

    /**
     * Finds the changes. If only the spelling differs, the stored script goes on, with the names that it gave its
     * columns.
     */
    private StoredRun compare(StoredRun wanted) {
        Plan before = stored.plan();
        Plan plan = wanted.plan();
        input.check(plan);
        Weir.Builder engine = plan.engine().journal(directory).evolve();
        plan.addQueriesWithoutSinks(engine);
        input.declareSources(engine, plan);
        for (StateChange change : engine.changes()) {
            if (change.kind() == StateChange.Kind.DROPPED_SOURCE
                    && input.streamOfPartition(change.subject()).isPresent()) {
                partitions.add(change.subject());
            } else if (change.kind() != StateChange.Kind.PROPERTY) {
                changes.add(change);
            }
        }
        noteRenamedColumns(before, plan);
        refuseFixed(otherTimeColumns(before, plan));
        boolean sameTargets = Set.copyOf(Sql.parse(stored.sql()).targets())
                .equals(Set.copyOf(Sql.parse(wanted.sql()).targets()));
        return changes.isEmpty() && sameTargets
                ? new StoredRun(stored.sql(), stored.settings(), wanted.inputs(), stored.headers())
                : wanted;
    }

    private void noteRenamedColumns(Plan before, Plan plan) {
        for (PlannedQuery query : plan.queries()) {
            boolean renamed = before.names().contains(query.name())
                    && !before.only(query.name()).queries().get(0).columnNames().equals(query.columnNames());
            if (renamed
                    && !has(query.name(), StateChange.Kind.CHANGED_QUERY)
                    && !has(query.name(), StateChange.Kind.REBUILT_QUERY)) {
                changes.add(new StateChange(
                        StateChange.Kind.CHANGED_QUERY,
                        query.name(),
                        "the query '" + query.name() + "' names its columns otherwise, and keeps its state"));
            }
        }
    }

    /** Lists the streams whose time column would change. A stream may gain one only if no query reads old events. */
    private List<String> otherTimeColumns(Plan before, Plan plan) {
        boolean readsBack =
                state.backfill || changes.stream().anyMatch(change -> change.kind() == StateChange.Kind.REBUILT_QUERY);
        List<String> lines = new ArrayList<>();
        for (ScriptPlan.OfInput now : plan.inputs()) {
            String name = now.stream().name();
            String was =
                    stored.streamNames().contains(name) ? before.input(name).timeColumn() : now.timeColumn();
            if (!Objects.equals(was, now.timeColumn()) && (was != null || readsBack)) {
                lines.add("the time column of " + Declaration.words(name) + " was " + Objects.toString(was, "none")
                        + ", and is now "
                        + Objects.toString(
                                now.timeColumn(),
                                "none; --time " + (name.isEmpty() ? "" : name + "=") + was + " keeps it"));
            }
        }
        return lines;
    }

    private boolean has(String subject, StateChange.Kind kind) {
        return changes.stream()
                .anyMatch(change -> change.kind() == kind && change.subject().equals(subject));
    }

    /** Whether --evolve is needed. Fields follow from the queries, so they need none, and nor does a new stream. */
    private boolean needsConsent() {
        return changes.stream()
                .map(StateChange::kind)
                .anyMatch(kind -> kind != StateChange.Kind.NEW_FIELD
                        && kind != StateChange.Kind.DROPPED_FIELD
                        && kind != StateChange.Kind.NEW_STREAM);
    }

    boolean backfills(String query) {
        return state.backfill && has(query, StateChange.Kind.NEW_QUERY);
    }

    private List<String> outcomes() {
        List<String> lines = new ArrayList<>();
        for (StateChange change : changes) {
            lines.add(change.description()
                    + (change.kind() != StateChange.Kind.NEW_QUERY
                            ? ""
                            : state.backfill
                                    ? ", and starts from the oldest record that is kept"
                                    : ", and starts from now"));
        }
        if (!stored.inputs().equals(run.inputs())) {
            lines.add("the input was " + stored.inputs() + ", and is now " + run.inputs());
        }
        return lines;
    }

    /** What a run would do, for {@code --dry-run}. */
    String describe() {
        return outcomes().isEmpty()
                ? "Nothing changes in " + directory + "."
                : String.join("\n", outcomes()) + (needsConsent() && !state.evolve ? "\nThat needs --evolve." : "");
    }

    void requireConsent() {
        if (needsConsent() && !state.evolve) {
            throw Failure.of(
                    directory + " was made by a command that differs from this one:\n  "
                            + String.join("\n  ", differences.isEmpty() ? outcomes() : differences)
                            + "\nRepeat that command, or add --evolve to change the state. --dry-run shows what that would do.");
        }
    }

    /**
     * Before queries are changed or dropped, runs the old ones once more. A run that was killed may owe its outputs
     * some rows, and only the old queries can give those.
     */
    void settle(OutputOptions output, MemoryOption memory, Console console) {
        Set<StateChange.Kind> replacing =
                Set.of(StateChange.Kind.CHANGED_QUERY, StateChange.Kind.REBUILT_QUERY, StateChange.Kind.DROPPED_QUERY);
        if (changes.stream().noneMatch(change -> replacing.contains(change.kind()))
                || StateDirectory.isSettled(directory)) {
            return;
        }
        Plan before = stored.plan();
        List<SqlTarget> former = Sql.parse(stored.sql()).targets();
        Weir.Builder engine =
                memory.configure(before.engine()).onWarning(console::warn).onFailure(thrownByClose -> {});
        stored.writeTo(engine);
        if (!knowsFormerOutput(output, before, run.plan())) {
            throw Failure.of(
                    "the last run on " + directory
                            + " was not closed cleanly, and may owe its output some rows. Run its command once more, with --available-now, and then this one.");
        }
        state.configure(engine);
        new Outputs(former, output, state, console).addQueries(engine, before, writer, query -> false);
        before.withReparsers(engine).start().close();
    }

    /**
     * Whether the old queries' outputs are known. A COPY names its target, but a plain SELECT's {@code --output} is not
     * stored. The current one is assumed, unless the columns have changed and it seems to be a new place.
     */
    private static boolean knowsFormerOutput(OutputOptions output, Plan before, Plan after) {
        Optional<PlannedQuery> was = before.plainSelect();
        Optional<PlannedQuery> now = after.plainSelect();
        if (was.isEmpty() || now.isEmpty()) {
            return was.isEmpty() && (now.isEmpty() || output.isStandardOutput());
        }
        return was.get().columnNames().equals(now.get().columnNames())
                || output.isStandardOutput()
                || TextSinks.rolls(output.target)
                || output.rowsFile().filter(Files::exists).isPresent();
    }

    void configure(Weir.Builder engine, Plan plan, Console console) {
        plan.withReparsers(engine);
        if (!run.equals(stored) || !changes.isEmpty()) {
            engine.evolve();
        }
        partitions.forEach(name ->
                engine.source(name, plan.input(input.streamOfPartition(name).orElseThrow()).stream()));
        changes.stream()
                .filter(change -> change.kind() == StateChange.Kind.REBUILT_QUERY)
                .forEach(change -> console.say("Rebuilding " + change.subject() + " from the journal."));
    }
}
