package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.ui.UiOptions;
import dev.weir.panel.Panel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Feeds an engine until its input ends, a signal comes or it fails, and then says how it went. */
final class LiveRun {
    private static final long PAST_DEFAULT_TRIGGER_MILLIS = 1_100;

    private final Console console;
    private final Plan plan;
    private final CommandInputs input;
    private final Outputs outputs;
    private final @Nullable Path state;
    private volatile @Nullable WeirException engineFailure;
    private volatile boolean drained;

    LiveRun(Console console, Plan plan, CommandInputs input, Outputs outputs, @Nullable Path state) {
        this.console = console;
        this.plan = plan;
        this.input = input;
        this.outputs = outputs;
        this.state = state;
    }

    void run(Weir.Builder engine, Function<Weir.Builder, Weir> starter, UiOptions ui) throws InterruptedException {
        Weir weir = starter.apply(engine.onWarning(console::warn).onFailure(this::stopReading));
        boolean wasFinished = weir.hasEnded();
        try (StopSignal signal = new StopSignal(input, () -> isClosing(weir), () -> sayItWasCutShort(weir))) {
            try (ProgressBar progress = new ProgressBar(console, weir, input, plan);
                    weir;
                    Panel panel = ui.serve(weir, outputs.gauges(), console)) {
                if (outputs.hasTextFile()) {
                    // A flush opens and locks the files, so that a second run is refused before this one has a row.
                    weir.drain();
                }
                if (!wasFinished) {
                    input.feed(weir, plan);
                }
                if (!weir.hasEnded() && plan.hasDefaultTrigger()) {
                    // The default trigger fires once a second. Wait for it, or a short run would stop without giving a
                    // row.
                    Thread.sleep(PAST_DEFAULT_TRIGGER_MILLIS);
                }
                weir.drain();
                drained = true;
            } catch (RuntimeException e) {
                throw withStats(weir, e);
            }
            Summary summary = new Summary(new Totals(weir.metrics(), plan), outputs.common(), input::causeOfLateness);
            console.say(summary.text());
            if (wasFinished && state != null) {
                console.say(state
                        + " is finished: its input has ended, so there is nothing to do. `weir replay --state " + state
                        + "` gives its rows again."
                        + (input.hasPipe() ? " With --follow, a pipe that closes would only have paused it." : ""));
            } else {
                sayHowItEnded(weir.hasEnded(), signal.wasReceived());
            }
            summary.writeStats();
        }
    }

    /**
     * Whether a stop is worth a longer wait. A connector's last commit can take seconds, whereas text output that has
     * not drained means that its reader has stalled.
     */
    private boolean isClosing(Weir weir) {
        return drained
                || (!outputs.areText() && weir.metrics().queries().stream().allMatch(query -> query.lag() == 0));
    }

    private void sayItWasCutShort(Weir weir) {
        writeStatsOrWarn(weir);
        console.say("Stopped before the output had taken every row. "
                + (state == null
                        ? "With --state DIR the rest would have been kept."
                        : "Nothing is lost: the same command goes on from " + state + "."));
    }

    /** Stops the input when the engine fails, since a reader that waits on a quiet pipe would not notice. */
    private void stopReading(WeirException failure) {
        engineFailure = failure;
        input.stop();
    }

    /** Writes the stats, and picks the failure to report. The engine's is earlier in the input than the reader's. */
    private RuntimeException withStats(Weir weir, RuntimeException thrown) {
        RuntimeException first = Objects.requireNonNullElse(engineFailure, thrown);
        writeStatsOrWarn(weir);
        return first;
    }

    private void writeStatsOrWarn(Weir weir) {
        try {
            new Summary(weir.metrics(), plan, outputs.common()).writeStats();
        } catch (RuntimeException e) {
            console.warn(String.valueOf(e.getMessage()));
        }
    }

    private void sayHowItEnded(boolean ended, boolean signalled) {
        for (String field : input.missingFields()) {
            console.warn("no record had the field " + field);
        }
        if (ended) {
            return;
        }
        console.say((signalled ? "Stopped. " : "")
                + (state == null
                        ? "Open windows were not closed; with --state DIR they would have been kept."
                        : "Open windows stay in " + state + ", and the same command goes on from here."));
    }
}
