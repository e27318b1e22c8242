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
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** What a state directory remembers of the command that made it. */
public record StoredRun(String sql, Settings settings, String inputs, List<Header> headers) {
    private static final String SQL = "sql";
    private static final String INPUTS = "inputs";

    /** The columns of the stream with no name. Those of another are under a key such as "columns 1 stream trades". */
    private static final String COLUMNS = "columns";

    private static final String STREAM = "stream";
    private static final String LOOKUP = "lookup";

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
        List<Header> headers = headers(properties);
        if (sql == null || headers.isEmpty()) {
            return Optional.empty();
        }
        String inputs = Objects.requireNonNullElse(properties.get(INPUTS), "");
        properties.keySet().removeIf(name -> !name.startsWith("--"));
        return Optional.of(new StoredRun(sql, new Settings(properties), inputs, headers));
    }

    private static List<Header> headers(Map<String, String> properties) {
        Map<Integer, Header> named = new TreeMap<>();
        properties.forEach((key, columns) -> {
            String[] words = key.split(" ", 4);
            if (words.length == 4 && words[0].equals(COLUMNS) && words[1].matches("\\d{1,9}")) {
                named.put(Integer.valueOf(words[1]), Header.decode(words[3], words[2].equals(LOOKUP), columns));
            }
        });
        List<Header> headers = new ArrayList<>(named.values());
        String unnamed = properties.get(COLUMNS);
        if (unnamed != null) {
            int place =
                    (int) headers.stream().filter(header -> !header.isLookup()).count();
            headers.add(place, Header.decode(PerStream.ALL, false, unnamed));
        }
        return headers;
    }

    Set<String> streamNames() {
        return headers.stream().map(Header::stream).collect(Collectors.toSet());
    }

    void writeTo(Weir.Builder engine) {
        engine.property(SQL, sql).property(INPUTS, inputs);
        for (int i = 0; i < headers.size(); i++) {
            Header header = headers.get(i);
            String key = COLUMNS + " " + i + " " + (header.isLookup() ? LOOKUP : STREAM) + " " + header.stream();
            engine.property(header.stream().isEmpty() ? COLUMNS : key, header.encode());
        }
        settings.values().forEach(engine::property);
    }

    /** Tells this command from others that write to the same table or topic. Outputs store it, so it must not change. */
    String fingerprint() {
        String all = sql + "\0" + new TreeMap<>(settings.values()) + "\0" + inputs;
        return UUID.nameUUIDFromBytes(all.getBytes(StandardCharsets.UTF_8)).toString();
    }

    public Plan plan() {
        return Plan.of(Sql.parse(sql), settings.parse(streamNames()), headers);
    }

    public Plan planAsBatch() {
        return Plan.of(
                Sql.parse(sql),
                settings.without(QueryOptions.BY_THE_CLOCK)
                        .with("--batch", true)
                        .parse(streamNames()),
                headers);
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
