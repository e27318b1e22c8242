package dev.weir.cli.internal.run;

import dev.weir.StateDirectory;
import dev.weir.StateVersion;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import dev.weir.sql.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a state directory remembers of the command that made it, or that changed it. */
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
                        + " `weir replay --state " + directory + " SQL` runs a query over its fields."));
    }

    static Optional<StoredRun> find(Path directory) {
        List<StateVersion> versions = StateDirectory.versions(directory);
        return of(versions.get(versions.size() - 1));
    }

    static Optional<StoredRun> of(StateVersion version) {
        Map<String, String> properties = new TreeMap<>(version.properties());
        String sql = properties.get(SQL);
        List<Header> headers = headers(properties).stream()
                .map(header -> version.streams().stream()
                        .filter(stream -> stream.name().equals(header.stream()))
                        .findFirst()
                        .map(stream -> header.storedAs(stream.schema()))
                        .orElse(header))
                .toList();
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

    /**
     * Tells this command from others that write to the same table or topic. Outputs store the fingerprint of a
     * directory's first command, so the way that it is computed must not change.
     */
    String fingerprint() {
        return Words.digest(sql + "\0" + new TreeMap<>(settings.values()) + "\0" + inputs);
    }

    public Plan plan() {
        return Plan.of(Sql.parse(sql), settings.parse(streamNames()), headers);
    }

    /** The stored plan, changed so that no event is late: with this delay on every stream, or if null as a batch. */
    public Plan planWithNoneLate(@Nullable Duration delay) {
        Settings steady = settings.without(QueryOptions.BY_THE_CLOCK);
        return Plan.of(
                Sql.parse(sql),
                (delay == null
                                ? steady.with("--batch", true)
                                : steady.without(List.of("--delay")).with("--delay", delay))
                        .parse(streamNames()),
                headers);
    }

    /**
     * Whether a delay that is long enough gives the rows of a batch. It does not if the watermark decides more than
     * what is late.
     */
    public boolean canDelayLikeBatch() {
        return !settings.hasAny(List.of("--batch", "--dedup-within-watermark"));
    }

    /** What differs in the text of another command, a line for each thing. */
    List<String> changesTo(String newSql, Settings newSettings, String newInputs) {
        List<String> changes = new ArrayList<>();
        if (!oneLine(sql).equals(oneLine(newSql))) {
            changes.add("the query was: " + oneLine(sql) + "\n  and is now:    " + oneLine(newSql));
        }
        changes.addAll(newSettings.changesSince(settings));
        if (!inputs.equals(newInputs)) {
            changes.add("the input was " + inputs + ", and is now " + newInputs);
        }
        return changes;
    }

    private static String oneLine(String sql) {
        return sql.strip().replaceAll("\\s+", " ");
    }
}
