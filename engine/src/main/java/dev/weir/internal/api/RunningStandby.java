package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Link;
import dev.weir.Metrics;
import dev.weir.Weir;
import dev.weir.internal.replication.LinkEnvironment;
import dev.weir.internal.replication.StandbyStorage;
import dev.weir.internal.runtime.StandbyEngine;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The API of a standby. */
public abstract class RunningStandby {
    final StandbyEngine engine;

    protected RunningStandby(Path directory, Link link, String secret, Consumer<String> warnings) {
        Objects.requireNonNull(warnings, "the handler of warnings is null");
        engine = new StandbyEngine(
                StandbyStorage.in(Objects.requireNonNull(directory, "the state directory is null")),
                LinkTransport.channel(link, secret),
                LinkEnvironment.real(),
                new Callbacks(
                        failure -> warnings.accept(String.valueOf(failure.getMessage())), warnings, "the standby"));
        engine.start(QueryDefaults.PLAIN_THREADS);
    }

    public void keepWarm(Supplier<Weir.Builder> builders) {
        Objects.requireNonNull(builders, "the supplier is null");
        engine.keepWarm(() -> ((EngineBuilder) builders.get()).settings());
    }

    public Metrics.OfReplication status() {
        return ReplicationView.of(engine.status());
    }

    public boolean isRunning() {
        return engine.isRunning();
    }

    public long promote() {
        return API.explained(engine::promote);
    }

    public void close() {
        engine.close();
    }
}
