package dev.weir.faults;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A stream of numbered events, and a query that gives each back, so that a loss or a repeat shows. */
final class Feeds {
    private static final Schema.Builder BUILDER = Schema.builder();

    static final Expr.OfInteger ID = BUILDER.integer("id");
    static final Expr.OfText TEXT = BUILDER.text("text");
    static final Schema SCHEMA = BUILDER.build();
    static final Query ECHO = Query.builder().select(ID);
    static final String FEED = "feed";

    private Feeds() {}

    static Weir.Builder engine() {
        return Weir.builder(SCHEMA).source(FEED).onFailure(failure -> {});
    }

    static Weir.Builder echo(Sink<Row> sink) {
        return engine().query("echo", ECHO, sink);
    }

    static Sink<Row> into(List<Long> ids) {
        return row -> ids.add(row.get(ID));
    }

    /** Commits each event on its own. */
    static void send(Source source, long from, long to) {
        for (long id = from; id < to; id++) {
            source.event(SECONDS.toNanos(id)).set(ID, id).add();
            source.commit();
        }
    }

    static List<Long> ids(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    static List<Path> files(Path directory, String part) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.getFileName().toString().contains(part))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        }
    }

    /** A hash of each snapshot and file of records. */
    static Map<Path, Integer> contents(Path directory) throws IOException {
        Map<Path, Integer> hashes = new TreeMap<>();
        for (Path file : files(directory, "")) {
            if (file.toString().endsWith(".snapshot") || file.toString().endsWith(".cq4")) {
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }

    /** The test's own timeout ends a wait that is in vain. */
    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }
}
