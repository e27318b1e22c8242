package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.ui.UiOptions;
import dev.weir.panel.Panel;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Feeds an engine until its input ends, a signal comes or it fails, and then says how it went. */
final class LiveRun {
    private static final long PAST_DEFAULT_TRIGGER_MILLIS = 1_100;

    private final Console console;
    private final Plan plan;
    private final Input input;
    private final OutputOptions output;
    private final @Nullable Path state;
    private volatile @Nullable WeirException engineFailure;

    LiveRun(Console console, Plan plan, Input input, OutputOptions output, @Nullable Path state) {
        this.console = console;
        this.plan = plan;
        this.input = input;
        this.output = output;
        this.state = state;
    }

    void run(Weir.Builder engine, UiOptions ui) throws InterruptedException {
        Weir weir = engine.onWarning(console::warn).onFailure(this::stopReading).start();
        boolean wasFinished = weir.hasEnded();
        try (StopSignal signal = new StopSignal(input)) {
            try (ProgressBar progress =
                            new ProgressBar(console, weir, input, plan.query().zone());
                    weir;
                    Panel panel = ui.serve(weir, console)) {
                if (!wasFinished) {
                    input.feed(weir, plan.binding());
                }
                if (!weir.hasEnded() && plan.hasDefaultTrigger()) {
                    awaitTrigger(weir);
                }
            } catch (RuntimeException e) {
                throw withStats(weir, e);
            }
            Summary summary = new Summary(weir.metrics(), plan, output);
            console.say(summary.text());
            if (wasFinished) {
                console.say(
                        state + " is finished: its input has ended, so there is nothing to do. `weir replay --state "
                                + state + "` gives its rows again.");
            } else {
                sayHowItEnded(weir.hasEnded(), signal.wasReceived());
            }
            summary.writeStats();
        }
    }

    /** Such a query gives rows only by the clock, and a short run would otherwise pause without giving any. */
    private static void awaitTrigger(Weir weir) throws InterruptedException {
        Thread.sleep(PAST_DEFAULT_TRIGGER_MILLIS);
        weir.drain();
    }

    /** The reader may be waiting on a quiet pipe, and would not learn of the failure. */
    private void stopReading(WeirException failure) {
        engineFailure = failure;
        input.stop();
    }

    /** The engine works behind the reader, so if both failed, its failure is the earlier in the input. */
    private RuntimeException withStats(Weir weir, RuntimeException thrown) {
        RuntimeException first = Objects.requireNonNullElse(engineFailure, thrown);
        try {
            new Summary(weir.metrics(), plan, output).writeStats();
        } catch (RuntimeException e) {
            console.warn(String.valueOf(e.getMessage()));
        }
        return first;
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
