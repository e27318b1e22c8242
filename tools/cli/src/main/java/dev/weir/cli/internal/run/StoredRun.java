package dev.weir.cli.internal.run;

import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** What a state directory remembers of the command that made it. */
public record StoredRun(String sql, Settings settings, String inputs, Header header) {
    private static final String SQL = "sql";
    private static final String INPUTS = "inputs";
    private static final String COLUMNS = "columns";

    public static StoredRun read(Path directory) {
        return find(directory)
                .orElseThrow(() -> Failure.of(directory + " was written through the Java API, and holds no SQL."
                        + replayAdvice(directory, " SQL", "runs a query over its fields")));
    }

    /** A sentence to add to a message, or nothing if retention has ruled a replay out. */
    static String replayAdvice(Path directory, String arguments, String effect) {
        return StateDirectory.canReplay(directory)
                ? " `weir replay --state " + directory + arguments + "` " + effect + "."
                : "";
    }

    static Optional<StoredRun> find(Path directory) {
        Map<String, String> properties = new TreeMap<>(StateDirectory.properties(directory));
        String sql = properties.get(SQL);
        String columns = properties.get(COLUMNS);
        if (sql == null || columns == null) {
            return Optional.empty();
        }
        String inputs = Objects.requireNonNullElse(properties.get(INPUTS), "");
        properties.keySet().removeIf(name -> !name.startsWith("--"));
        return Optional.of(new StoredRun(sql, new Settings(properties), inputs, Header.decode(columns)));
    }

    void writeTo(Weir.Builder engine) {
        engine.property(SQL, sql).property(INPUTS, inputs).property(COLUMNS, header.encode());
        settings.values().forEach(engine::property);
    }

    /** Tells this command from others that write to the same table or topic. Outputs store it, so it must not change. */
    String fingerprint() {
        String all = sql + "\0" + new TreeMap<>(settings.values()) + "\0" + inputs;
        return UUID.nameUUIDFromBytes(all.getBytes(StandardCharsets.UTF_8)).toString();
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
                    + "\nRepeat that command, or name a new --state directory."
                    + replayAdvice(directory, "", "runs any query over the events that it holds"));
        }
    }

    private static String oneLine(String sql) {
        return sql.strip().replaceAll("\\s+", " ");
    }
}
