package dev.weir.cli.internal.run;

import dev.weir.LookupTable;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputGroup;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import dev.weir.formats.read.LookupFile;
import dev.weir.internal.stage.LatestJoins;
import dev.weir.sql.ScriptPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a command reads. Files and pipes are merged by time on one thread, and each input on the network has a
 * thread of its own.
 */
public final class CommandInputs implements AutoCloseable {
    /**
     * How to read.
     *
     * @param options for the stream or table of a name
     * @param topicMode the mode of inputs on the network, which have no end of their own
     * @param network null for a command that takes nothing that is pushed to it
     */
    public record Reading(
            Function<String, InputOptions.Builder> options,
            InputOptions.Mode mode,
            KafkaOption kafka,
            InputOptions.Mode topicMode,
            @Nullable Network network) {}

    private final Reading reading;
    private final InputGroup files = new InputGroup();
    private final List<StreamFeed> streams = new ArrayList<>();
    private final List<RemoteFeed> remotes = new ArrayList<>();
    private final Map<Declaration, LookupFile> lookups = new LinkedHashMap<>();
    private volatile boolean stopped;

    private CommandInputs(Reading reading) {
        this.reading = reading;
    }

    public static CommandInputs open(List<Declaration> declared, Reading reading, Console console) {
        CommandInputs input = new CommandInputs(reading);
        try {
            for (Declaration each : declared) {
                InputOptions.Builder options = Connectors.reading(reading.options.apply(each.name()), console);
                if (each.isLookup()) {
                    input.addLookup(each, options);
                } else {
                    input.addStream(each, options);
                }
            }
            return input;
        } catch (RuntimeException e) {
            input.close();
            throw e instanceof IllegalArgumentException ? Failure.wrongUse(e) : e;
        }
    }

    private void addStream(Declaration stream, InputOptions.Builder options) {
        List<RemoteFeed> own = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String name : stream.inputs()) {
            if (!Connectors.isRemote(name)) {
                others.add(Connectors.requireFile(name));
                continue;
            }
            RemoteFeed remote = Connectors.remote(
                    name,
                    stream.name(),
                    reading,
                    options.mode(reading.topicMode).build());
            own.add(remote);
            remotes.add(remote);
            if (remotes.stream().map(RemoteFeed::sourceName).distinct().count() < remotes.size()) {
                throw Failure.wrongUse(
                        name.startsWith(Network.LISTEN)
                                ? "a stream can have only one listen: input"
                                : "a topic can be named only once");
            }
        }
        streams.add(new StreamFeed(
                stream, own, files.open(others, options.mode(reading.mode).build())));
    }

    private void addLookup(Declaration table, InputOptions.Builder options) {
        String file = table.inputs().get(0);
        if (Connectors.isRemote(file)) {
            throw Failure.wrongUse("--lookup " + table.name()
                    + " takes a file. Read a topic with --stream, and join it with LATEST JOIN.");
        }
        lookups.put(
                table,
                LookupFile.open(
                        Connectors.requireFile(file), options.resumable(false).build()));
    }

    /** The columns of each stream and table. They are unknown for a live stream that sends nothing in time. */
    public List<Header> headers(Duration timeout) {
        List<Header> headers = new ArrayList<>();
        streams.forEach(stream -> headers.add(stream.header(timeout)));
        lookups.forEach((table, file) -> headers.add(Header.of(table, file.columns())));
        return headers;
    }

    /** Like {@link #headers}, for a resumed run. It takes a directory's columns from its newest file. */
    List<Header> newestHeaders(Duration timeout) {
        List<Header> headers = new ArrayList<>();
        streams.forEach(stream -> headers.add(
                stream.hasOnlyFiles()
                        ? stream.newestHeader(Connectors.withParquet(reading.options.apply(stream.name()))
                                .resumable(false)
                                .build())
                        : stream.header(timeout)));
        lookups.forEach((table, file) -> headers.add(Header.of(table, file.columns())));
        return headers;
    }

    Set<String> streamNames() {
        return Stream.concat(
                        streams.stream().map(StreamFeed::name),
                        lookups.keySet().stream().map(Declaration::name))
                .collect(Collectors.toSet());
    }

    boolean hasTopics() {
        return remotes.stream().anyMatch(CommandInputs::isKafka);
    }

    private static boolean isKafka(RemoteFeed remote) {
        return remote.sourceName().startsWith(KafkaOption.PREFIX);
    }

    /**
     * Lets a topic whose list of brokers has changed keep its journaled sources. The text is an earlier run's
     * {@link #describe}.
     */
    void continueTopicsOf(String stored) {
        for (RemoteFeed topic : remotes.stream().filter(CommandInputs::isKafka).toList()) {
            String name = topic.sourceName();
            Pattern same = Pattern.compile("kafka://[^/ ]+"
                    + Pattern.quote(name.substring(name.indexOf('/', "kafka://".length()))) + "(?= |$)");
            List<String> former =
                    same.matcher(stored).results().map(MatchResult::group).toList();
            if (!former.contains(name)) {
                former.stream()
                        .filter(source -> remotes.stream()
                                .noneMatch(other -> other.sourceName().equals(source)))
                        .findFirst()
                        .ifPresent(source -> topic.formerly(topicOf(source)));
            }
        }
    }

    /** The stream that a source feeds, if that is a partition of one of the remotes. */
    Optional<String> streamOfPartition(String source) {
        return streams.stream()
                .filter(stream -> stream.remotes().stream()
                        .filter(CommandInputs::isKafka)
                        .anyMatch(topic -> topicOf(topic.sourceName()).equals(topicOf(source))))
                .map(StreamFeed::name)
                .findFirst();
    }

    private static String topicOf(String source) {
        return source.replaceFirst("/\\d+$", "");
    }

    /** Makes each lookup table be journaled again if the script or its options have changed, for the new queries. */
    void readBy(StoredRun run) {
        lookups.values().forEach(file -> file.readBy(Words.digest(run.sql() + run.settings())));
    }

    /** The sources and tables, as a state directory remembers them. A table's file may change, and so may its name. */
    String describe() {
        return Stream.concat(
                        streams.stream()
                                .flatMap(stream -> stream.sourceNames().stream()
                                        .map(source -> stream.name().isEmpty()
                                                ? source
                                                : "--stream " + stream.name() + "=" + source)),
                        lookups.keySet().stream().map(table -> "--lookup " + table.name()))
                .collect(Collectors.joining(" "));
    }

    /** Refuses a plan that would leave an input unread, or that could not merge them. */
    void check(Plan plan) {
        for (ScriptPlan.OfInput input : plan.script().inputs()) {
            String name = input.stream().name();
            if (!input.isRead()) {
                throw Failure.wrongUse("no query reads " + (name.isEmpty() ? "the inputs that have no name" : name)
                        + ". Name it in a FROM or a JOIN, or leave it out.");
            }
        }
        for (PlannedQuery query : plan.queries()) {
            List<String> onDisk = streams.stream()
                    .filter(StreamFeed::hasOnlyFiles)
                    .map(StreamFeed::name)
                    .filter(LatestJoins.streamsOf(query.query())::contains)
                    .toList();
            for (String name : onDisk) {
                if (onDisk.size() > 1 && plan.input(name).timeColumn() == null) {
                    throw Failure.wrongUse("a LATEST JOIN of files needs their times, to know which row came first."
                            + " Name the time column of " + Declaration.words(name) + " with --time "
                            + (name.isEmpty() ? "" : name + "=") + "COL.");
                }
            }
        }
    }

    public void declareSources(Weir.Builder engine, Plan plan) {
        for (StreamFeed stream : streams) {
            stream.sourceNames().forEach(source -> engine.source(source, plan.input(stream.name()).stream()));
        }
    }

    /**
     * Brings the lookup tables up to date, and then reads until the streams are exhausted or {@link #stop} is called.
     */
    public void feed(Weir weir, Plan plan) {
        List<Runnable> watchers = new ArrayList<>();
        lookups.forEach((declared, file) -> {
            LookupTable table = weir.lookupTable(plan.input(declared.name()).stream());
            Binding binding = plan.binding(declared.name());
            file.load(table, binding);
            if (isEndless()) {
                watchers.add(() -> file.follow(table, binding));
            }
        });
        if (stopped) {
            return;
        }
        Workers workers = new Workers(this::stop);
        CompletableFuture<?> watching = workers.start(watchers);
        CompletableFuture<?> consuming = workers.start(remoteFeeds(weir, plan));
        workers.run(() -> feedFiles(weir, plan));
        consuming.join();
        lookups.values().forEach(LookupFile::stop);
        watching.join();
        workers.throwFirstFailure();
    }

    private List<Runnable> remoteFeeds(Weir weir, Plan plan) {
        List<Runnable> feeds = new ArrayList<>();
        for (StreamFeed stream : streams) {
            for (RemoteFeed topic : stream.remotes()) {
                feeds.add(() -> topic.feed(weir, plan, stream.name()));
            }
        }
        return feeds;
    }

    private void feedFiles(Weir weir, Plan plan) {
        streams.stream()
                .filter(stream -> plan.mayRunAhead(stream.name()))
                .map(StreamFeed::files)
                .forEach(files::inBlocks);
        plan.options().maxAhead().ifPresent(files::maxAhead);
        files.feed(
                weir,
                streams.stream().map(stream -> plan.binding(stream.name())).toList());
    }

    /** For any thread. */
    public void stop() {
        stopped = true;
        files.stop();
        remotes.forEach(RemoteFeed::stop);
        lookups.values().forEach(LookupFile::stop);
    }

    Inputs.Progress progress() {
        long done = 0;
        long total = remotes.isEmpty() ? 0 : -1;
        for (StreamFeed stream : streams) {
            Inputs.Progress part = stream.files().progress();
            done += part.bytesDone();
            total = total < 0 || part.bytesTotal() < 0 ? -1 : total + part.bytesTotal();
        }
        return new Inputs.Progress(done, total);
    }

    /** After the feed: the fields that no record had, each after the name of its stream. */
    List<String> missingFields() {
        List<String> missing = new ArrayList<>();
        for (StreamFeed stream : streams) {
            stream.missingFields()
                    .forEach(field -> missing.add(stream.name().isEmpty() ? field : stream.name() + "." + field));
        }
        lookups.forEach(
                (table, file) -> file.missingFields().forEach(field -> missing.add(table.name() + "." + field)));
        return missing;
    }

    /** Whether all input already exists and has an end, so that the result must not depend on the clock. */
    boolean isAtRest() {
        return reading.mode == InputOptions.Mode.TO_END
                && (remotes.isEmpty() || reading.topicMode == InputOptions.Mode.TO_END)
                && streams.stream().allMatch(StreamFeed::areFiles);
    }

    Optional<String> causeOfLateness(long lateEvents) {
        return streams.stream()
                .flatMap(stream -> stream.files().causeOfLateness(lateEvents).stream())
                .findFirst();
    }

    boolean hasPipe() {
        return !streams.stream().allMatch(StreamFeed::areFiles);
    }

    /** Whether only a signal can end it. */
    boolean isEndless() {
        return reading.mode == InputOptions.Mode.FOLLOW
                || (!remotes.isEmpty() && reading.topicMode == InputOptions.Mode.FOLLOW)
                || streams.stream()
                        .flatMap(stream -> stream.declared().inputs().stream())
                        .anyMatch(name -> name.startsWith(Connectors.RATE));
    }

    @Override
    public void close() {
        files.close();
        remotes.forEach(RemoteFeed::close);
        lookups.values().forEach(LookupFile::close);
    }
}
