package dev.weir.cli.internal.run;

import dev.weir.NamedQuery;
import dev.weir.Reject;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.panel.Gauges;
import dev.weir.sql.SqlTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where each query of a script sends its rows. All is checked at once, and nothing is opened until the plan is known.
 */
final class Outputs {
    private static final Pattern PASSWORD = Pattern.compile("(?i)password=|://[^/@]*:[^/@]*@");

    private final OutputOptions common;
    private final TextSinks text;
    private final List<String> names;
    private final List<Gauges> gauges = new ArrayList<>();
    private final List<OutputOptions> each = new ArrayList<>();
    private final List<Connectors.Output> openers = new ArrayList<>();

    /** The rows of a plain SELECT, whose {@link SqlTarget#target} is null, go to {@code --output}. */
    Outputs(List<SqlTarget> targets, OutputOptions common, StateOptions state, Console console) {
        this.common = common;
        names = targets.stream().map(SqlTarget::name).toList();
        text = new TextSinks(state, common.roll, console);
        for (SqlTarget target : targets) {
            String to = target.target();
            if (to != null && ServerOptions.isServer(to) && PASSWORD.matcher(to).find()) {
                throw Failure.wrongUse(
                        "the target of a COPY cannot hold a password, since a script is stored and shown."
                                + " Put it in the environment variable "
                                + (ServerOptions.isShared(to) ? "WEIR_HTTP_AUTHORIZATION." : "WEIR_JDBC_PASSWORD."));
            }
            each.add(to == null ? common : common.forCopy(target.name(), to, target.options()));
        }
        boolean anyGiven = !common.target.equals(OutputOptions.STANDARD_OUTPUT)
                || common.format != null
                || common.server.table != null;
        if (anyGiven && !each.contains(common)) {
            throw Failure.wrongUse("--output, --format and --table are for a plain SELECT, and this script has none."
                    + " A COPY names its own, as in COPY v TO 'v.txt' (format jsonl).");
        }
        refuseClashes(targets);
        common.server.check(each, text.hasState());
        common.lake.check(each);
        if (common.roll != null
                && !TextSinks.rolls(String.valueOf(common.rejects))
                && each.stream().noneMatch(output -> output.isText() && TextSinks.rolls(output.target))) {
            throw Failure.wrongUse(
                    "--roll needs a text file with {time} in its name, as in --output 'rows-{time}.csv'");
        }
        each.forEach(options -> openers.add(Connectors.output(options, text, gauges::add, console)));
    }

    /**
     * Refuses two queries with the same target. {@link Overwrites} later finds two names for one file. The message does
     * not quote the target, which may hold a password.
     */
    private void refuseClashes(List<SqlTarget> targets) {
        Map<String, String> queries = new HashMap<>();
        for (int i = 0; i < each.size(); i++) {
            OutputOptions output = each.get(i);
            String table = Objects.requireNonNullElse(output.server.table, "").toLowerCase(Locale.ROOT);
            String other =
                    queries.put(output.target + "\0" + table, targets.get(i).name());
            if (other != null && !ServerOptions.isShared(output.target)) {
                throw Failure.wrongUse("the queries '" + other + "' and '"
                        + targets.get(i).name() + "' both write to "
                        + (output.target.equals(OutputOptions.STANDARD_OUTPUT) ? "standard output" : "one target")
                        + ". Give each its own.");
            }
        }
    }

    void refuseOverwriting(List<Path> inputs) throws IOException {
        Map<String, Path> files = new LinkedHashMap<>();
        each.forEach(output -> files.putAll(output.rowFiles()));
        files.putAll(common.otherFiles());
        Overwrites.check(files, inputs);
    }

    void requirePanel(boolean hasPanel) {
        if (!hasPanel && each.stream().anyMatch(output -> output.target.equals(ServerOptions.PROMETHEUS))) {
            throw Failure.wrongUse("prometheus: serves rows on the panel's /metrics, so it needs `weir run --ui PORT`");
        }
    }

    /** The {@code prometheus:} outputs that {@link #addQueries} has opened. */
    List<Gauges> gauges() {
        return gauges;
    }

    OutputOptions common() {
        return common;
    }

    /** Whether all rows go to standard output or to text files, and none through a connector. */
    boolean areText() {
        return each.stream().allMatch(OutputOptions::isText);
    }

    boolean hasTextFile() {
        return common.rejects != null
                || each.stream().anyMatch(output -> output.rowsFile().isPresent());
    }

    /**
     * Adds the plan's queries, each of which has an output here under its name.
     *
     * @param writer what servers know the state directory by, or null if the rows are not to be resumed
     */
    void addQueries(Weir.Builder engine, Plan plan, @Nullable String writer, Predicate<String> backfills) {
        try {
            List<Sink<Reject>> rejects = text.rejects(common.rejects, plan.names(), common.isOfService);
            for (int i = 0; i < rejects.size(); i++) {
                PlannedQuery query = plan.queries().get(i);
                int own = names.indexOf(query.name());
                NamedQuery named = NamedQuery.of(query.name(), query.query())
                        .rowsTo(text.fromChosenRow(
                                each.get(own), openers.get(own).open(query, writer)))
                        .rejectsTo(rejects.get(i));
                engine.query(backfills.test(query.name()) ? named.backfill() : named);
            }
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }
}
