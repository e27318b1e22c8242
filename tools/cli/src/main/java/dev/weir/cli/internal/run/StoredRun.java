package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.RecordParser;
import dev.weir.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What a state directory remembers of the command that made it. */
public record StoredRun(String sql, Settings settings, String inputs, Header header) {
    private static final String SQL = "sql";
    private static final String INPUTS = "inputs";
    private static final String COLUMNS = "columns";

    public static StoredRun read(Path directory) {
        Map<String, String> properties = new TreeMap<>(StateDirectory.properties(directory));
        String sql = properties.get(SQL);
        String columns = properties.get(COLUMNS);
        if (sql == null || columns == null) {
            throw Failure.of(directory + " was written through the Java API, and holds no SQL. Replay it with "
                    + "Weir.Builder.replay; `weir inspect` and `weir dump` show what is in it.");
        }
        String inputs = Objects.requireNonNullElse(properties.get(INPUTS), "");
        properties.keySet().removeIf(name -> !name.startsWith("--"));
        return new StoredRun(sql, new Settings(properties), inputs, Header.decode(columns));
    }

    void writeTo(Weir.Builder engine) {
        engine.property(SQL, sql).property(INPUTS, inputs).property(COLUMNS, header.encode());
        settings.values().forEach(engine::property);
    }

    public Plan plan() {
        return Plan.of(Sql.parse(sql), settings.parse(), header);
    }

    public Plan planAsBatch() {
        return Plan.of(
                Sql.parse(sql),
                settings.without(QueryOptions.BY_THE_CLOCK)
                        .with("--batch", true)
                        .parse(),
                header);
    }

    /** Replays the journal for a plan, from its raw records if the plan reads them in another way. */
    public Metrics replay(Path directory, Plan other, Weir.Builder engine) {
        if (other.readsLike(plan())) {
            return engine.replay(directory);
        }
        return engine.replay(
                directory,
                RecordParser.reparser(other.options().reading.builder(List.of()).build(), other.binding()));
    }

    /** Refuses a command that is not the one that made the directory. */
    void requireSame(Path directory, String newSql, Settings newSettings, String newInputs) {
        List<String> changes = new ArrayList<>();
        if (!oneLine(sql).equals(oneLine(newSql))) {
            changes.add("the query was: " + oneLine(sql) + "\n  and is now:    " + oneLine(newSql));
        }
        changes.addAll(newSettings.changesSince(settings));
        if (!inputs.equals(newInputs)) {
            changes.add("the input was " + inputs + ", and is now " + newInputs);
        }
        if (!changes.isEmpty()) {
            throw Failure.of(directory + " was made by a command that differs from this one:\n  "
                    + String.join("\n  ", changes)
                    + "\nRepeat that command, or name a new --state directory. `weir replay --state " + directory
                    + "` runs any query over the events that it holds.");
        }
    }

    private static String oneLine(String sql) {
        return sql.strip().replaceAll("\\s+", " ");
    }
}
